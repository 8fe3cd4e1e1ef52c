"""The Dungeon Finder and the battlegrounds' queues, as mod-realmctl and the script work them."""

from contextlib import contextmanager

import pytest

from simulator import scenes
from simulator.queues import state
from tests.client.battlegrounds import WARSONG_GULCH
from tests.client.dungeon_finder import Role
from tests.support.conformance import HUMAN, MAGE, ORC, WARRIOR
from tests.support.conformance_humans import RealHuman
from tests.support.peer import FLAGS
from tests.support.script_calls import covers

RANDOM_CLASSIC, DEADMINES, DEADMINES_MAP, WARSONG_MAP = 258, 6, 36, 489
SERVING = 256


class Queuer:
    """A person at the queues. The simulator's accept by themselves."""

    def __init__(self, realm, level=20):
        self.human, self._realm = realm.human(level=level), realm
        self._client = self.human.client if isinstance(self.human, RealHuman) else None

    def join(self, queue):
        if not self._client:
            assert scenes.run(self._realm.server, f"sim queue {self.human.name} {queue}").ok
        elif queue == "warsong":
            self._client.battlegrounds.join(WARSONG_GULCH)
        else:
            self._client.dungeon_finder.join(RANDOM_CLASSIC, roles=Role.DAMAGE)

    def accept(self, queue):
        if self._client and queue == "warsong":
            self._client.battlegrounds.accept(WARSONG_GULCH)
        elif self._client:
            self._client.dungeon_finder.accept()


def view(realm):
    told = [event for event in realm.peer.events if event["kind"] in ("hello", "queues")]
    return told[-1]["queues"]


def states(realm, bots):
    posts = {post["guid"]: post["state"] for post in view(realm)["posts"]}
    return {posts.get(bot.guid) for bot in bots}


def is_on(character, map_id):
    source = "local p = GetPlayerByGUID(...); return p ~= nil and p:GetMapId()"
    return character.realm.lua(source, character.guid) == map_id


def walk_downhill(bot):
    """The core then takes it to be falling, and the Dungeon Finder moves nobody who is."""
    x, y, z, _ = bot.get("p:GetLocation()")
    bot.run("p:Teleport(p:GetMapId(), a[1], a[2], a[3], 0)", [x, y, z + 3])
    bot.realm.until(lambda: bot.get("p:GetZ()") > z + 2)
    bot.run("p:MoveTo(0, a[1], a[2], a[3])", [x + 8, y, z])
    bot.realm.until(lambda: bot.get("p:GetZ()") < z + 2)


@contextmanager
def deaf(bot):
    """It misses what the server offers it, as one does that is between maps."""
    if server := getattr(bot.realm, "server", None):
        state.of(server.world).immovable.add(bot.guid)
        yield
        state.of(server.world).immovable.clear()
    else:
        bot.run("ai:ChangeStrategy('-default', 1)")
        yield
        bot.run("ai:ChangeStrategy('+default', 1)")


@pytest.fixture
def realm(realm):
    if "module" not in realm.hello:
        pytest.skip("it needs mod-realmctl")
    return realm


@covers(
    "op:call_up op:enlist op:discharge RealmctlFinderStatus RealmctlFinderJoin RealmctlFinderSeat"
    " RealmctlFinderLeave RealmctlFinderTeleport RealmctlShelter IsLFGGroup SetLeader GetTeam"
)
def test_bots_take_a_human_through_the_dungeon_finder_and_one_is_replaced(realm):
    person, bots = Queuer(realm), [realm.saved(class_id=MAGE, level=20) for _ in range(5)]
    *party, spare = bots
    order = {"humans": [person.human.guid], "dungeons": [DEADMINES]}
    person.join("dungeon damage")
    (call,) = realm.until(lambda: view(realm)["dungeons"])
    assert (call["state"], call["roles"], call["faction"]) == ("queued", [8], "alliance")
    deadmines = {"id": DEADMINES, "map": DEADMINES_MAP, "low": 15, "high": 25, "expansion": 0}
    assert deadmines in call["dungeons"]

    for bot, role in zip(party, ("tank", "healer", "damage", "damage"), strict=True):
        bot.ok("call_up")
        if role == "healer":
            walk_downhill(bot)
        assert bot.ok("enlist", role=role, **order)["who"][FLAGS] & SERVING
    assert party[0].refusal("direct", conduct={"intent": "grind"}) == "busy"
    person.accept("dungeon")
    realm.until(lambda: all(is_on(each, DEADMINES_MAP) for each in (person.human, *party)))
    assert person.human.event("queue_ended")["got_in"]
    leads = "p:GetGroup():IsLeader(p:GetGUID())"
    realm.until(lambda: person.human.get(leads))
    person.human.run("p:GetGroup():SetLeader(GetPlayerGUID(a))", party[1].guid)
    realm.until(lambda: person.human.get(leads))

    party[0].ok("discharge")
    assert not (is_on(party[0], DEADMINES_MAP) or party[0].get("p:IsInGroup()"))
    realm.until(lambda: states(realm, party[:1]) == {"idle"})
    spare.ok("login")
    spare.ok("enlist", role="tank", replaces=True, **order)
    realm.until(lambda: is_on(spare, DEADMINES_MAP))
    assert spare.get("p:GetInstanceId()") == person.human.get("p:GetInstanceId()")
    (call,) = view(realm)["dungeons"]
    assert (call["state"], sorted(call["roles"])) == ("running", [2, 4, 8, 8, 8])
    spare.ok("discharge")
    realm.until(lambda: states(realm, [spare]) == {None})


@covers("RealmctlFinderIgnores")
def test_two_humans_who_wait_are_told_apart(realm):
    people = [Queuer(realm), Queuer(realm)]
    for person in people:
        person.join("dungeon damage")
    calls = realm.until(lambda: len(view(realm)["dungeons"]) == 2 and view(realm)["dungeons"])
    assert [(call["humans"], call["avoids"]) for call in calls] == [
        ([person.human.guid], []) for person in people
    ]


@covers(
    "RealmctlBattlegroundStatus RealmctlBattlegroundJoin RealmctlBattlegroundOpen"
    " RealmctlBattlegroundLeave IsBGGroup DoSpecificAction"
)
def test_bots_of_both_sides_start_a_battle_for_a_human(realm):
    person = Queuer(realm)
    bots = [realm.bot(race=race, class_id=WARRIOR, level=20) for race in [HUMAN] * 4 + [ORC] * 5]
    person.join("warsong")
    (call,) = realm.until(lambda: view(realm)["battles"])
    assert (call["low"], call["high"], call["size"]) == (20, 29, 10)
    assert call["waiting"] == {"alliance": 1, "horde": 0}
    order = {"humans": [person.human.guid], "battleground": WARSONG_GULCH}
    bots[0].ok("enlist", **order)
    bots[0].ok("discharge")
    assert not bots[0].get("p:InBattlegroundQueue()")
    for bot in bots[:-1]:
        bot.ok("enlist", **order)
    with deaf(bots[0]):
        bots[-1].ok("enlist", **order)
        realm.until(lambda: states(realm, bots[:1]) == {"proposed"})
        realm.run(2)
        assert not is_on(bots[0], WARSONG_MAP)
    person.accept("warsong")
    realm.until(lambda: all(is_on(each, WARSONG_MAP) for each in (person.human, *bots)))
    realm.run(1)
    (call,) = view(realm)["battles"]
    assert (call["room"], states(realm, bots)) == ({"alliance": 9, "horde": 10}, {"inside"})
    for bot in bots[:5]:
        bot.ok("discharge")
        assert not bot.get("p:InBattleground()")


@covers("IsUsingLfg InBattlegroundQueue InBattleground")
def test_mod_ale_alone_shows_that_a_human_waits(realm):
    people = {"dungeon": Queuer(realm), "battleground": Queuer(realm)}
    realm.lua("Conformance.status, RealmctlFinderStatus = RealmctlFinderStatus, nil")
    try:
        people["dungeon"].join("dungeon damage")
        people["battleground"].join("warsong")
        realm.until(lambda: len(view(realm).get("unserved", ())) == 2)
        seen = {each["kind"]: each["human"] for each in view(realm)["unserved"]}
    finally:
        realm.lua("RealmctlFinderStatus = Conformance.status")
    assert seen == {kind: person.human.guid for kind, person in people.items()}
