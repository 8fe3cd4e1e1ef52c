"""What holds a bot to an earlier era, and the game events that windows go by."""

from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import RIDING_SKILL, ZONES
from reconciler.model.eras import ERAS, Era
from reconciler.plan.generate.builds import build_for
from reconciler.plan.generate.profiles import make_profile
from tests.support.characters import recipe
from tests.support.conformance import FIRST_OUTFIT
from tests.support.script_calls import covers

PALADIN, BLACKSMITHING, MINING = 2, 164, 186
APPRENTICE, JOURNEYMAN, EXPERT = 33388, 33391, 34090
WARHORSE, GRYPHONS = 13819, {32235, 32239, 32240}
SKILL = "p:GetPureSkillValue(a), p:GetPureMaxSkillValue(a)"
HALLOWS_END = 12


def outfit_for_classic(bot):
    row = bot.saved
    blueprint = Blueprint(row.name, row.race, row.class_id, 0, row.level, 0, seed=7)
    profile = make_profile(blueprint, recipe(professions=[BLACKSMITHING, MINING]), ZONES)
    build = build_for(profile, level=row.level, fixed_level=True, era=ERAS[Era.CLASSIC])
    bot.ok("outfit", build=build, apply=FIRST_OUTFIT)
    return build


@covers("RemoveSpell")
def test_a_classic_bot_rides_when_it_did_then_and_masters_no_profession(realm):
    young, old = realm.bot(class_id=PALADIN, level=30), realm.bot(level=60)
    outfit_for_classic(young)
    build = outfit_for_classic(old)
    assert young.get(SKILL, RIDING_SKILL) == [0, 0]
    assert set(young.get("p:GetSpells()")).isdisjoint({APPRENTICE, WARHORSE})
    skills = [old.get(SKILL, each) for each in (RIDING_SKILL, BLACKSMITHING, MINING)]
    assert skills == [[150, 150], [300, 300], [300, 300]]
    assert not any(old.get("p:HasSpell(a)", spell) for spell in (EXPERT, *GRYPHONS))
    assert old.get("p:HasSpell(a)", JOURNEYMAN)
    assert {"abilities", "skills", "spells"}.isdisjoint(old.repair(build))


def test_an_earlier_era_takes_nothing_that_a_bot_had(realm):
    bot = realm.bot(level=60)
    bot.outfit(professions=[BLACKSMITHING, MINING])
    before = [bot.get(SKILL, each) for each in (RIDING_SKILL, MINING)]
    outfit_for_classic(bot)
    assert [bot.get(SKILL, each) for each in (RIDING_SKILL, MINING)] == before


def test_unlearning_a_profession_s_rank_sets_the_skill_back_to_one(realm):
    bot, master_miner = realm.bot(level=50), 29354
    bot.outfit(professions=[BLACKSMITHING, MINING])
    bot.run("p:RemoveSpell(a)", master_miner)
    assert bot.get(SKILL, MINING) == [1, 300]


def test_limits_that_make_no_sense_are_refused(realm):
    bot = realm.bot()
    refused = realm.do("outfit", target=bot.target, build={"era": {"level": 60}}, apply=[])
    assert refused["code"] == "invalid"


@covers("GetActiveGameEvents")
def test_the_hello_says_which_game_events_are_running(realm):
    toggle = "local id = ...; (IsGameEventActive(id) and StopGameEvent or StartGameEvent)(id)"
    for _ in range(2):
        realm.lua(toggle, HALLOWS_END)
        realm.reload()
        running = HALLOWS_END in realm.peer.of("hello")[-1]["game_events"]
        assert running == realm.lua("return IsGameEventActive(...)", HALLOWS_END)
