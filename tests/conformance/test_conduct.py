"""Strategies, mounts, companions, and a directed bot's way back from death."""

from reconciler.model.catalog import COMPANIONS, FLYING_MOUNTS, GROUND_MOUNTS, Faction
from tests.support.conformance import HUMAN, NAGRAND, TELDRASSIL, WESTFALL, landing
from tests.support.peer import FLAGS
from tests.support.script_calls import covers

COMBAT = 0
INTENTS = {
    "quest": {"new rpg", "grind", "pvp", "mount"},
    "grind": {"grind", "move random", "pvp", "mount"},
    "wander": {"move random", "pvp", "mount"},
    "town": {"rpg", "pvp", "mount"},
    "tavern": {"stay", "pvp"},
    "paused": {"stay"},
}
MANAGED = set.union(*INTENTS.values(), {"follow", "passive"})
HORSE, GRYPHON = GROUND_MOUNTS[HUMAN].fast[0], FLYING_MOUNTS[Faction.ALLIANCE].slow[0]
PET, OTHER_PET = list(COMPANIONS)[:2]
CRITTER = "GetGUIDLow(p:GetCritterGUID())"


@covers("op:direct HasStrategy ChangeStrategy Reset")
def test_each_intent_gives_its_strategies_until_the_bot_logs_out(realm):
    bot = realm.bot(level=20)
    assert bot.strategies() & MANAGED == {"follow", "pvp", "mount"}
    bot.run("ai:ChangeStrategy('+passive', 0)")
    for intent, wanted in INTENTS.items():
        bot.direct(intent)
        assert bot.strategies() & MANAGED == wanted
    assert "passive" not in bot.strategies(COMBAT)
    assert bot.events("unsettled") == []
    bot.ok("logout")
    bot.ok("login")
    assert bot.strategies() & MANAGED == {"follow", "pvp", "mount"}


def test_strategies_outlast_a_change_of_map_and_of_level_but_not_a_reset(realm):
    bot = realm.bot(level=20)
    bot.run("ai:ChangeStrategy('+stay,+no such thing, +grind', 1); p:SetLevel(21)")
    bot.run("p:Teleport(a[1], a[2], a[3], a[4], 0)", landing(TELDRASSIL))
    bot.event("zone")
    assert bot.strategies() & MANAGED == {"stay", "pvp", "mount"}
    bot.run("ai:ResetStrategies()")
    assert bot.strategies() & MANAGED == {"follow", "pvp", "mount"}


@covers("CastSpell Dismount IsFlying")
def test_a_bot_rides_on_a_walk_and_dismounts_to_rest(realm):
    bot = realm.bot(level=60)
    bot.outfit()
    bot.direct("town", landing(WESTFALL), mount=HORSE)
    assert bot.get("p:IsMounted(), p:HasAura(a)", HORSE) == [True, True]
    realm.run(3)
    assert bot.get("p:IsMounted()")
    bot.direct("town", landing(NAGRAND), mount=GRYPHON)
    assert bot.get("p:HasAura(a), p:HasAura(b)", HORSE, GRYPHON) == [False, True]
    bot.direct("rest")
    assert not bot.get("p:IsMounted()")


@covers("GetCritterGUID")
def test_a_companion_stays_for_the_walk_and_comes_along_to_another_map(realm):
    bot = realm.bot(level=20)
    bot.direct("rest", companion=PET)
    first = bot.get(CRITTER)
    assert first > 0
    bot.direct("rest", companion=OTHER_PET)
    assert bot.get(f"{CRITTER}, p:HasSpell(a)", OTHER_PET) == [first, False]
    bot.direct("rest", landing(TELDRASSIL), companion=PET)
    assert bot.get(CRITTER) > 0
    bot.direct("tavern", companion=OTHER_PET)
    assert bot.get(f"{CRITTER} > 0, p:HasSpell(a)", OTHER_PET) == [True, True]


@covers("IsInCombat IsCasting HasUnitState GetInstanceId")
def test_a_bot_in_combat_is_not_moved(realm):
    bot = realm.bot(level=20)
    assert bot.direct("rest", landing(WESTFALL))["who"][FLAGS] == 1
    bot.run("p:SetInCombatWith(p:SpawnCreature(299, p:GetX(), p:GetY(), p:GetZ(), 0, 3, 5000))")
    assert bot.refusal("direct", conduct={"intent": "rest"}, point=landing(TELDRASSIL)) == "busy"


@covers("IsAlive ResurrectPlayer player:35 player:36")
def test_a_directed_bot_releases_by_itself_and_is_raised_with_its_conduct(realm):
    bot = realm.bot(level=20)
    bot.direct("rest")
    bot.run("p:Kill(p)")
    # It releases by chance: one time in five, every 2 s.
    realm.until(lambda: bot.events("repop"), within=120)
    assert bot.event("repop")["who"][FLAGS] & 2
    bot.event("resurrect")
    realm.run(1)
    assert bot.get("p:IsAlive(), p:IsFullHealth()") == [True, True]
    assert bot.strategies() & MANAGED == INTENTS["tavern"]
