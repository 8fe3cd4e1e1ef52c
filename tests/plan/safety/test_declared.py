"""A change is judged by what it declares, and no way round gets it past a limit."""

import json
from itertools import chain

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reconciler.model.realm import Realm
from reconciler.plan.safety.holding import GOES_AHEAD
from tests.support.paper_controller import PaperController, realm_from

NAMES = [f"{a}{b}" for a in ("Ul", "Gor", "Ve") for b in ("la", "mak", "shi", "don")]
STRICT = {"guards": {"max_irreversible": 0}}
NIGHT = {"from": "02:00", "to": "04:00"}
ALL_DAY = {"from": "04:00", "to": "02:00"}


def text(pool=0, identities=None, temporary=0, **sections):
    realm = {
        "version": 1,
        "realm": {"timezone": "UTC", **sections.pop("realm", {})},
        "loader": {"surplus": "drain"},
        "pools": {"horde": {"persistent": pool, "temporary": temporary}},
        "identities": {
            name: {"race": "orc", "class": "rogue", **fields}
            for name, fields in (identities or {}).items()
        },
    }
    return json.dumps(realm | sections)


def everyone(**fields):
    return dict.fromkeys(NAMES, fields)


def scheduled(target, window, its_target):
    return {"target": target, "schedule": [{**window, "target": its_target}]}


def team(**fields):
    raid = {"fill": {"damage": 12}, "faction": "horde", "level": 60}
    return text(teams={"raid": raid | fields}, **STRICT)


HIGH = {"target": 12, "levels": {"70-80": 1}}
HELD = {
    "identities retired": (text(0, everyone()), text(0, everyone(state="retired")), "12 of 12"),
    "identities left out": (text(0, everyone()), text(), "12 of 12"),
    "identities given hours": (text(0, everyone()), text(0, everyone(schedule=[NIGHT])), "12 of"),
    "a base target that a window hides": (
        text(scheduled(20, ALL_DAY, 20)),
        text(scheduled(2, ALL_DAY, 20)),
        "18 of 20 online bots (90%) on Fri 2027-01-15 at 02:00",
    ),
    "a new window": (text(20), text(scheduled(20, NIGHT, 2)), "at 02:00"),
    "a date": (text(20), text(scheduled(20, {"dates": ["12-24"]}, 2)), "2027-12-24"),
    "an event": (text(20), text(scheduled(20, {"event": "Brewfest"}, 2)), "during a game event"),
    "an empty realm": (
        text(20),
        text({"target": 20, "when_empty": {"target": 2}}),
        "with no human online",
    ),
    "a cut that another pool makes up": (text(20), text(2, temporary=18), "18 of 20"),
    "a pool's shape": (text(HIGH), text(HIGH | {"levels": {"1-9": 1}}), "12 of 12"),
    "an earlier era": (
        text({"target": 12, "classes": ["mage"]}),
        text({"target": 12, "classes": ["mage"]}, realm={"era": "classic"}),
        "of 12",
    ),
    "a phase to come": (
        text({"target": 12, "classes": ["mage"]}),
        text(
            {"target": 12, "classes": ["mage"]},
            realm={"phases": [{"from": "2028-01-01", "era": "classic"}]},
        ),
        "of 12",
    ),
    "a team's size": (team(), team(fill={"damage": 4}), "8 of 12"),
    "a team's faction": (team(), team(faction="alliance"), "12 of 12"),
    "a team's level": (team(), team(level=20), "12 losing levels"),
    "a retirement": (
        text(0, {"Ulla": {}}, **STRICT),
        text(0, {"Ulla": {"state": "retired"}}, **STRICT),
        "irreversible for 1 character (1 retired), and max_irreversible is 0",
    ),
    "a retirement that leaves out the limit": (
        text(0, {"Ulla": {}}, **STRICT),
        text(0, {"Ulla": {"state": "retired"}}),
        "1 retired",
    ),
    "a lower level": (
        text(0, {"Ulla": {"level": 60}}, **STRICT),
        text(0, {"Ulla": {"level": 6}}, **STRICT),
        "1 losing levels",
    ),
    "a recipe's lower level": (
        text(0, {"Ulla": {"recipe": "a"}}, recipes={"a": {"level": 60}}, **STRICT),
        text(0, {"Ulla": {"recipe": "a"}}, recipes={"a": {"level": 6}}, **STRICT),
        "1 losing levels",
    ),
    "more rotation": (
        text(temporary=10, **STRICT),
        text(temporary=10, rotation={"percent": 100, "min_age_hours": 0}, **STRICT),
        "10 more for rotation to erase",
    ),
}


@pytest.mark.parametrize("before,after,reason", HELD.values(), ids=list(HELD))
def test_it_is_held_whoever_is_online_and_takes_nothing_meanwhile(before, after, reason):
    realm = PaperController(before)
    online, bots = set(realm.world.players), dict(realm.world.bots)
    while_up = realm.diff(after).hold.reasons
    realm.stop_worldserver()
    assert realm.push(after).hold.reasons == while_up and reason in while_up[0]
    realm.start_worldserver()
    assert set(realm.world.players) >= online
    assert {key: realm.world.bots[key] for key in bots} == bots


PASSES = {
    "no limit is written": (text(0, {"Ulla": {"level": 60}}), text(0, {"Ulla": {"level": 6}})),
    "the change raises the limit": (
        text(0, {"Ulla": {}}, **STRICT),
        text(0, {"Ulla": {"state": "retired"}}, guards={"max_irreversible": 1}),
    ),
    "a higher level": (
        text(0, {"Ulla": {"level": 6}}, **STRICT),
        text(0, {"Ulla": {"level": 60}}, **STRICT),
    ),
    "less rotation": (
        text(temporary=10, **STRICT),
        text(temporary=10, rotation={"percent": 5, "min_age_hours": 48}, **STRICT),
    ),
    "a window that adds": (text(12), text(scheduled(12, NIGHT, 20))),
    "a later era": (text(12, realm={"era": "classic"}), text(12, realm={"era": "tbc"})),
    "nobody is drained": (text(20), text(2, loader={"surplus": "keep"})),
}


@pytest.mark.parametrize("before,after", PASSES.values(), ids=list(PASSES))
def test_it_goes_through(before, after):
    assert PaperController(before).push(after).hold is None


def test_levels_that_maintenance_would_take_back_are_counted():
    def realm_with(enabled):
        ulla = {"Ulla": {"level": 10, "maintenance": True}}
        return text(0, ulla, maintenance={"enabled": enabled}, **STRICT)

    realm = PaperController(realm_with(False))
    realm.world.players = {k: p._replace(level=40) for k, p in realm.world.players.items()}
    assert "1 losing levels" in realm.push(realm_with(True)).hold.reasons[0]


def test_an_identity_that_comes_back_with_a_lower_level_keeps_its_own_while_held():
    realm = PaperController(text(0, {"Ulla": {"level": 60}}, **STRICT))
    realm.push(text(**STRICT))
    assert realm.push(text(0, {"Ulla": {"level": 6}}, **STRICT)).hold
    assert realm.world.bots["Ulla"].blueprint.level == 60


def test_small_steps_add_up_until_an_approval_or_a_quiet_hour():
    realm = PaperController(text(30))
    for target in (40, 32):
        assert not realm.push(text(target)).hold
        realm.wait(3000)
        realm.restart()
    held = realm.push(text(26))
    assert "with the changes just before it, the change logs out 14 of 40" in held.hold.reasons[0]
    assert realm.wait(7200).hold
    realm.approve(held.id)
    realm.work()
    assert not realm.push(text(20)).hold and realm.diff(text(16)).hold
    realm.wait(3600)
    assert not realm.push(text(16)).hold


@pytest.mark.parametrize(
    "state,limit", [("deleted", "max_deletes"), ("retired", "max_irreversible")]
)
def test_ends_add_up(state, limit):
    def ended(count):
        states = {name: {"state": state if i < count else "online"} for i, name in enumerate(NAMES)}
        return text(0, states, guards={limit: 1})

    realm = PaperController(ended(0))
    assert not realm.push(ended(1)).hold
    assert "2 characters" in realm.push(ended(2)).hold.reasons[0]


@pytest.mark.parametrize("seen", [True, False], ids=["after the hold", "ahead of the push"])
def test_an_approval_dies_with_its_change(seen):
    realm = PaperController(text(20))
    realm.stop_worldserver()
    realm.approve((realm.push if seen else realm.diff)(text(2)).id)
    assert not realm.push(text(2)).hold
    realm.push(text(20))
    realm.start_worldserver()
    assert realm.push(text(2)).hold


@pytest.mark.parametrize("later_s,held", [(3600, False), (2 * 86_400, True)])
def test_an_approval_waits_a_day_for_its_push(later_s, held):
    realm = PaperController(text(20))
    realm.approve(realm.diff(text(2)).id)
    realm.work()
    realm.wait(later_s)
    assert bool(realm.push(text(2)).hold) is held


def test_half_a_file_leaves_every_section_in_force():
    whole = text(
        {"target": 12, "roles": ["healer"]},
        {"Ulla": {"recipe": "a"}},
        realm={"era": "tbc", "seed": 7},
        loader={"surplus": "drain", "interval_ms": 50},
        recipes={"a": {"level": 20}},
        zones={"Westfall": {"weight": 2}},
        protected=["Ulla"],
        director={"enabled": True},
        residents={"cadence_s": 7},
        teams={"raid": {"members": ["Ulla"]}},
        parties={"share": 0.5},
        queues={"battlegrounds": True},
        backups={"keep_days": 400},
    )
    realm = PaperController(whole)
    assert realm.push("version: 1\nloader: {surplus: drain}").hold
    assert realm.in_force.realm_json == realm_from(whole).realm_json
    assert GOES_AHEAD.keys() <= Realm.model_fields.keys()


STATES = ["online", "offline", "retired", "deleted", "demoted"]
steps = st.one_of(
    st.tuples(st.sampled_from(["day", "night"]), st.sampled_from([-9, -5, -4, -3, 3])),
    st.tuples(st.sampled_from(["day", "night"]), st.sampled_from([-5, -4])),
    st.tuples(st.sampled_from(NAMES[:3]), st.sampled_from(STATES)),
    st.tuples(st.just("wait"), st.sampled_from([600, 3000, 4000, 19 * 3600])),
    st.tuples(st.sampled_from(["revert", "again", "outage", "restart", "approve"]), st.none()),
)

# Chance alone seldom approves a change and takes it back before it is carried out.
SECOND_THOUGHTS = [(what, None) for what in ("approve", "revert", "outage", "again")]
episodes = st.one_of(
    st.lists(steps, min_size=2, max_size=4),
    steps.map(lambda step: [("outage", None), step, *SECOND_THOUGHTS]),
)


def written(file):
    def identity(state):
        return {"level": 6} if state == "demoted" else {"level": 60, "state": state}

    return text(
        scheduled(file["day"], NIGHT, file["night"]),
        {name: identity(file[name]) for name in NAMES[:3]},
        guards={"max_deletes": 1, "max_irreversible": 1},
    )


def online_at(file, hour):
    return file[hour] + sum(file[name] in ("online", "demoted") for name in NAMES[:3])


def harm(world):
    """The dates tell a character from a later one of its name."""
    bots = [bot for bot in world.bots.values() if bot.pool is None]
    return (
        {(bot.key, bot.created) for bot in bots},
        {(bot.key, bot.created) for bot in bots if bot.retired or bot.blueprint.level < 60},
    )


@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(episodes, min_size=2, max_size=4))
def test_no_history_passes_a_limit_without_an_approval(history):
    """The oracle knows only the files, the clock and what became of the characters."""
    file = applied = last_pushed = {"day": 16, "night": 16, **dict.fromkeys(NAMES[:3], "online")}
    realm = PaperController(written(file))
    run, changed_at, approved, start = [applied], 0, None, harm(realm.world)
    for what, value in chain(*history):
        before = harm(realm.world)
        if what == "wait":
            realm.wait(value)
        elif what == "outage":
            realm.stop_worldserver() if realm.up else realm.start_worldserver()
        elif what == "restart":
            realm.restart()
        elif what == "approve":
            if (held := realm.work()).hold:
                realm.approve(held.id)
                approved = file
                realm.work()
        else:
            if what in ("revert", "again"):
                file = applied if what == "revert" else last_pushed
            else:
                edit = max(file[what] + value, 0) if what in ("day", "night") else value
                file = last_pushed = file | {what: edit}
            approved = approved if approved == file else None
            realm.push(written(file))

        if file != applied and realm.inventory.applied.digest == realm.proposed.digest:
            if approved == file:
                run, start = [], harm(realm.world)
            elif realm.now - changed_at >= 3600:
                run, start = [applied], before
            applied, changed_at, approved = file, realm.now, None
            run.append(file)
        for hour in ("day", "night"):
            most = max(online_at(each, hour) for each in run)
            assert most < 10 or online_at(applied, hour) >= 0.7 * most
        characters, damaged = harm(realm.world)
        assert len(start[0] - characters) <= 1 and len((damaged & start[0]) - start[1]) <= 1
        if realm.up:
            assert len(realm.world.players) >= min(applied["day"], applied["night"])
