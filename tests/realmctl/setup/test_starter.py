"""The first realm file is the realm that the server was set up to be."""

import pytest

from realmctl.setup.starter import translate
from reconciler.game.conf import ServerConfig, parse_conf
from reconciler.model import actions
from reconciler.model.catalog import ZONES
from reconciler.model.realm import PoolId
from reconciler.plan.desired import DesiredState
from tests.support.paper_realm import PaperRealm
from tests.support.realm_files import from_files

BLOOD_ELF, DRAENEI, ORC, ROGUE, DEATH_KNIGHT = 10, 11, 2, 4, 6
ELWYNN, WESTFALL, OUTLAND, NORTHREND = 12, 40, 530, 571


def starter(core="", **playerbots):
    values = {"RandomBotAutologin": 0, "MinRandomBots": 120, "MaxRandomBots": 120} | playerbots
    text = core + "".join(f"\nPlayerbots.{key} = {value}" for key, value in values.items())
    return translate(ServerConfig(options=parse_conf(text, "a.conf")), seed=1)


def realm_of(started):
    artifact = from_files(started.yaml)
    assert artifact.warnings == ()
    return artifact.realm


def made(started):
    plan = PaperRealm().plan(DesiredState(from_files(started.yaml)))
    assert not plan.hold
    return [x.blueprint for x in plan.actions if isinstance(x, actions.Create)]


def test_a_classic_server_gives_a_classic_realm():
    started = starter("Expansion = 0", DisableDeathKnightLogin=1)
    bots = made(started)
    assert realm_of(started).realm.era == "classic" and len(bots) == 120
    assert not {bot.race for bot in bots} & {BLOOD_ELF, DRAENEI}
    assert DEATH_KNIGHT not in {bot.class_id for bot in bots}
    assert max(bot.level for bot in bots) == 60


def test_races_and_classes_that_the_server_forbids_are_not_made():
    masks = "CharacterCreating.Disabled.RaceMask = 2\nCharacterCreating.Disabled.ClassMask = 8"
    bots = made(starter(masks, DisableDeathKnightLogin="true"))
    assert len({bot.race for bot in bots} - {ORC}) == len({bot.race for bot in bots}) == 9
    assert {bot.class_id for bot in bots} == {1, 2, 3, 5, 7, 8, 9, 11}


def test_a_faction_with_no_race_left_has_no_bots():
    realm = realm_of(starter(f"CharacterCreating.Disabled.RaceMask = {2 + 16 + 32 + 128 + 512}"))
    assert [pool.target for pool in realm.pools.values()] == [60, 0, 0, 0]


@pytest.mark.parametrize("fixed", [0, 1])
def test_bots_start_at_the_starting_level_and_level_unless_they_are_fixed(fixed):
    started = starter(DisableRandomLevels=1, RandombotStartingLevel=5, RandomBotFixedLevel=fixed)
    assert {bot.level for bot in made(started)} == {5}
    assert realm_of(started).pools[PoolId.HORDE_PERSISTENT].fixed_level == fixed


def test_the_chances_of_the_lowest_and_highest_level_are_kept():
    levels = [
        b.level for b in made(starter(RandomBotMaxLevelChance=0.5, RandomBotMinLevelChance=0))
    ]
    assert 55 <= levels.count(80) <= 66 and levels.count(1) <= 3


def test_following_the_players_and_an_empty_realm_drain():
    delay = {"DisabledWithoutRealPlayerLogoutDelay": 600}
    realm = realm_of(starter(SyncLevelWithPlayers=1, DisabledWithoutRealPlayer=1, **delay))
    pool = realm.pools[PoolId.ALLIANCE_PERSISTENT]
    assert pool.follow_humans and realm.loader.surplus == "drain"
    assert (pool.when_empty.target, pool.when_empty.after_minutes) == (0, 10)


def test_maps_and_brackets_become_zone_edits():
    brackets = {f"ZoneBracket.{ELWYNN}": "5,12", f"ZoneBracket.{WESTFALL}": "15, 30"}
    realm = realm_of(starter(RandomBotMaps="0, 1,530", **brackets))
    open_maps = {zone.map for zone in realm.catalog().values() if zone.enabled}
    assert open_maps == {0, 1, OUTLAND}
    assert {area for area in realm.zones if ZONES[area].map != NORTHREND} == {WESTFALL}
    assert realm.catalog()[WESTFALL].levels == (15, 30)


def test_the_new_features_are_on_and_queues_follow_the_server():
    realm = realm_of(starter(RandomBotJoinBG=0))
    assert realm.parties.share and realm.parties.instances and realm.travel.walk
    assert realm.guards.max_irreversible == 0
    assert (realm.queues.dungeon_finder, realm.queues.battlegrounds) == (True, False)


def test_what_has_no_field_is_listed_when_it_is_off_its_default():
    usual = {"RandomBotRpgChance": "0.20", "AutoDoQuests": "true", "RandomBotXPRate": "1.0"}
    changed = {"RandomBotsPerInterval": 10, "RandomClassSpecProb.11.3": 90}
    started = starter("StartPlayerLevel = 10", **usual, **changed)
    keys = ["StartPlayerLevel", *(f"Playerbots.{name}" for name in changed)]
    assert [each.key for each in started.untranslated] == keys
    assert "# - StartPlayerLevel = 10 (a.conf:1): see `loader.min_level`" in started.yaml


@pytest.mark.parametrize("value", ["", "nan", "-1", "2", "1e9", "x: [", "4294967295", "1,2,3"])
def test_any_value_of_any_translated_setting_gives_a_valid_realm(value):
    core = ("Expansion", "MaxPlayerLevel", "CharacterCreating.Disabled.ClassMask")
    names = ("RandomBotMinLevel", "RandomBotMaxLevel", "RandomBotMinLevelChance", "RandomBotMaps")
    names += ("RandomBotMaxLevelChance", "ZoneBracket.12", "RandomBotFixedLevel")
    for started in (
        *(starter(f"{key} = {value}") for key in core),
        *(starter(**{name: value}) for name in names),
    ):
        assert from_files(started.yaml).realm.parties.share == 0.3
