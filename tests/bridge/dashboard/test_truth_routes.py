"""What the pages are told of the world, its shape, its week and its troubles."""

from collections import Counter

import pytest

from bridge.dashboard.roster import Member
from bridge.dashboard.search_terms import parse_search
from reconciler.model.catalog import ZONES
from reconciler.model.day import Slot

MEMBERS = [
    Member(
        "Ana", "", "", True, 60, "alliance", "Night Elf", "Warrior", "Ashenvale", 0, "protection"
    ),
    Member("Nightbo", "", "", True, 6, "horde", "Blood Elf", "Death Knight", "Mulgore", 0, "frost"),
    Member("Mage", "", "", True, 16, "alliance", "Human", "Priest", "Westfall", 0, "holy"),
    Member("Bruin", "", "", True, 70, "horde", "Tauren", "Druid", "Nagrand", 0, "Feral (bear)"),
]
SEARCHES = {
    "night elf": ["Ana"],
    "60": ["Ana"],
    "level 6": ["Nightbo"],
    "5-20": ["Nightbo", "Mage"],
    "Protection": ["Ana"],
    "blood  elf fro": ["Nightbo"],
    "night": ["Ana", "Nightbo"],
    "mage": ["Mage"],
    "fall": [],
    "bear": ["Bruin"],
}
ASKS = {
    "ban account Zaku 1d rude": True,
    "account set gmlevel Zaku 3 -1": True,
    "a module's own command": True,
    "listen up": True,
    ".Server info": False,
    "lookup item sword": False,
}


@pytest.fixture
def read(api):
    return lambda path: api.get(f"/api/dashboard/{path}", "viewer").json()


@pytest.mark.parametrize("text,names", SEARCHES.items())
def test_a_search_term_is_about_its_own_field(text, names):
    terms = parse_search(text)
    assert [each.name for each in MEMBERS if all(term(each) for term in terms)] == names


def test_the_console_asks_about_all_that_does_not_only_read(api, rig):
    def asks(**body):
        return bool(api.post("/api/dashboard/caution", "operator", json=body).json()["question"])

    for kind in ("command", "soap"):
        assert {text: asks(kind=kind, command=text) for text in ASKS} == ASKS
    assert asks(kind="global", method="RunCommand", args=["ban ip 10.0.0.1 1d x"])
    assert asks(kind="player", player="Zaku", method="SetLevel", args=[1])
    assert not asks(kind="player", player="Zaku", method="GetLevel")
    assert rig.journal(kinds=["gm", "ale"]) == []


def test_the_map_has_everyone_now_and_each_day_plan_at_another_hour(
    read, populate, rig, realm_text
):
    evening = 'persistent: {target: 2, schedule: [{from: "20:00", to: "22:00", target: 5}]}'
    populate(realm_text.replace("persistent: 2", evening))
    people = {name: rest for name, *rest in read("map")["people"]}
    assert people.keys() == {*rig.online, "Zaku"}
    assert people["Zaku"][:3] == [40, "humans", "playing"]
    days = rig.engine.view.actual.inventory.days
    assert people["Brannoc"][:3] == [38, "alliance", days["Brannoc"].slots[12].intent]

    for hour, unplanned in {3: 0, 21: 3}.items():
        planned = read(f"map?hour={hour}")
        slots = {name: Slot(intent, zone) for name, zone, _, intent, *_ in planned["people"]}
        assert slots == {name: days[bot.key].slots[hour] for name, bot in rig.bots.items()}
        assert planned["unplanned"] == unplanned

    spans = read("week")["days"][6]["spans"]
    targets = [(x["start"] // 60, x["end"] // 60, x["pools"]["alliance/persistent"]) for x in spans]
    assert targets == [(0, 20, 2), (20, 22, 5), (22, 24, 2)]

    zones = read("atlas")["zones"]
    assert {zone["id"] for zone in zones} == {z.id for z in ZONES.values() if not z.parent}
    x, y = ({zone["name"]: zone["points"][0][axis] for zone in zones} for axis in (0, 1))
    assert x["Azuremyst Isle"] < x["Darkshore"] < x["Durotar"] < x["Nagrand"] < x["Westfall"]
    assert y["Eversong Woods"] < y["Eastern Plaguelands"] < y["Westfall"]


def test_the_shape_is_beside_its_weights_and_the_week_has_its_phases(read, rig):
    rig.apply("""
realm: {timezone: UTC, era: classic, phases: [{from: 2027-01-06, era: tbc}]}
pools: {horde: {persistent: {target: 4, levels: {10-19: 3, 60: 1}, roles: {healer: 1}}}}
""")
    (pool,) = read("shape")["pools"]
    assert [tuple(row.values()) for row in pool["levels"]] == [("10–19", 3, 3), ("60", 1, 1)]
    assert [(row["online"], row["asked"]) for row in pool["roles"]] == [(0, 0), (4, 4), (0, 0)]
    assert {row["asked"] for row in pool["classes"]} == {None}
    assert [day["era"] for day in read("week")["days"]] == 2 * ["classic"] + 5 * ["tbc"]


def test_a_pool_off_its_target_names_the_setting(read, populate, rig, realm_text):
    populate()
    assert read("troubles")["pools"] == {}
    rig.apply(realm_text.replace("persistent: 2", "persistent: 1"))
    assert "surplus: drain" in read("troubles")["pools"]["alliance/persistent"][0]
    rig.apply(realm_text.replace("persistent: 2", "persistent: 3") + "loader: {enabled: false}")
    assert "enabled: true" in read("troubles")["pools"]["alliance/persistent"][0]


def test_places_have_names_and_a_sub_area_counts_its_own(read, rig):
    rig.world.add_human("Zaku", level=20, online=True)
    rig.apply("""
identities:
  Ana: {race: draenei, class: priest, level: 2, zone: Ammen Vale}
  Bo: {race: draenei, class: priest, level: 8, zone: Azuremyst Isle}
zones: {Ammen Vale: {weight: 1}}
""")
    for area, name in {1581: "The Deadmines", 2717: "Molten Core"}.items():
        row = [rig.world.guid("Zaku"), 1, "Zaku", 20, 36, area, 8, 0]
        rig.engine._live.apply({"kind": "zone", "who": row}, rig.clock())
        rig.run(6)
        assert [(x["name"], x["humans"]) for x in read("zones")["places"]] == [(name, 1)]
        assert [x["zone"] for x in read(f"roster?zone={area}")["members"]] == [name]
    bots = {zone["name"]: zone["bots"] for zone in read("zones")["zones"]}
    assert (bots["Ammen Vale"], bots["Azuremyst Isle"]) == (1, 2)


def test_nobody_is_counted_or_called_offline_while_the_world_is_unseen(read, populate, rig):
    populate()
    rig.world.crash()
    rig.until(lambda: rig.status["unknown"])
    assert {each["state"] for each in read("roster")["members"]} == {"unknown"}
    assert read("roster?presence=offline")["found"] == 0
    assert {zone["bots"] for zone in read("zones")["zones"]} == {None}
    assert {row["online"] for pool in read("shape")["pools"] for row in pool["roles"]} == {None}
    assert read("map")["people"] == []
    assert read("character?name=Brannoc")["why"]["online"] is None


def test_the_journal_has_one_row_for_each_operation_across_pages(read, populate, rig):
    populate()
    shown, page = [], {"more": True}
    while page["more"]:
        page = read("journal?limit=3" + (f"&before={shown[0]['id']}" if shown else ""))
        shown[:0] = page["entries"]
    steps = Counter(entry.operation or entry.id for entry in rig.journal())
    assert max(steps.values()) > 1
    assert Counter(x["operation"] or x["id"] for x in shown) == dict.fromkeys(steps, 1)
    assert "pending" not in {entry["state"] for entry in shown}
