"""What is typed becomes ids and defaults, and has one stored form."""

import pytest

from reconciler.model.realm import Pool, PoolId, Realm
from tests.support.realm_files import from_files, realm_of

EVERYTHING = """
realm: {name: 1.10, seed: 7, timezone: europe/berlin}
pools:
  horde:
    temporary:
      target: 60
      levels: {20-59: 3, 1-19: 5, 80: 1}
      roles: {tank: 1, dps: 3}
      races: [orc, Blood Elf]
      classes: {warrior: 1, paladin: 2}
      recipes: {Regular: 1}
      schedule: [{days: [Saturday, fri], from: 18:00, to: "1:00", target: 200}]
      when_empty: {target: 10}
      fixed_level: no
loader: {surplus: Drain}
protected: [zaku, Ёжик]
recipes:
  regular:
    personality: {sociability: 0.9, aggression: 0.1}
    gear: {quality: epic}
    origin: Ironforge
identities:
  brannoc:
    race: Dwarf
    class: warrior
    spec: prot
    gender: male
    recipe: REGULAR
    origin: Thelsamar
    personality: {aggression: 0}
    professions: [mining, blacksmithing, First Aid]
    activities: {tavern: 3, quest: 1}
    regions: [Eastern Kingdoms]
    mounts: {ground: [6899]}
    companions: {Worg Pup: 2, 4055: 1}
    keep_items: 5956
    zone: loch modan
    relationships: {ZAKU: {affinity: -0.5}}
zones: {Stormwind: {min_bots: 3}, Barrens: {levels: 10 - 20}}
hooks: [{player: PLAYER_EVENT_ON_LOGIN}, {server: weather_change}, {Guild: 1}, {player: on_login}]
residents: {provider: ollama, model: "qwen3:4b", budgets: {concurrency: 2}}
"""


def test_version_alone_asks_for_nothing():
    realm = realm_of("")
    assert realm.pools == dict.fromkeys(PoolId, Pool(target=0))
    assert not realm.director.enabled
    assert (realm.loader.interval_ms, realm.loader.surplus) == (2000, "keep")
    assert (realm.rotation.percent, realm.guards.max_logout_percent) == (15, 30)
    assert realm.to_json() == '{"version":1}'


def test_a_pool_id_knows_its_faction_and_kind():
    assert [(p.faction, p.temporary) for p in PoolId] == [
        ("alliance", False),
        ("alliance", True),
        ("horde", False),
        ("horde", True),
    ]


def test_words_become_ids():
    realm = realm_of(EVERYTHING)
    pool, who = realm.pools[PoolId.HORDE_TEMPORARY], realm.identities["Brannoc"]
    assert (realm.realm.name, realm.realm.timezone) == ("1.10", "Europe/Berlin")
    assert list(pool.levels.items()) == [((1, 19), 5), ((20, 59), 3), ((80, 80), 1)]
    assert (pool.roles, pool.races) == ({"tank": 1, "damage": 3}, {2: 1, 10: 1})
    assert not pool.fixed_level
    assert (who.race, who.class_, who.spec, who.gender, who.zone) == (3, 1, 2, 0, 38)
    assert (who.professions, who.keep_items) == ((129, 164, 186), (5956,))
    assert who.companions == {4055: 1, 15999: 2}
    assert realm.protected == ("Zaku", "Ёжик")
    assert list(realm.zones) == [17, 1519]
    assert realm.hooks == (("guild", 1), ("player", 3), ("server", 25))


def test_what_is_written_wins_over_the_recipe_trait_by_trait():
    who = realm_of(EVERYTHING).identity("Brannoc")
    assert (who.origin, who.gear.quality, who.vocation) == ("Thelsamar", 4, None)
    traits = who.personality
    assert (traits.aggression, traits.sociability, traits.wanderlust) == (0, 0.9, None)


def test_a_recipe_can_give_race_and_class_and_its_spec_stays_with_its_class():
    realm = realm_of(
        """
recipes: {tank: {race: orc, class: warrior, spec: protection, level: 70}}
identities:
  Ana: {recipe: tank}
  Bo: {recipe: tank, class: shaman, level: 5}
  Cy: {race: orc, class: dk}
"""
    )
    found = [
        (w.race, w.class_, w.spec, w.start_level) for w in map(realm.identity, ["Ana", "Bo", "Cy"])
    ]
    assert found == [(2, 1, 2, 70), (2, 7, None, 5), (2, 6, None, 55)]


def test_the_stored_form_reads_back_and_is_a_realm_file():
    realm = realm_of(EVERYTHING)
    stored = realm.to_json()
    assert Realm.from_json(stored) == from_files(stored).realm == realm
    assert Realm.from_json(stored).to_json() == stored
    assert Realm.from_json(stored).identity("Brannoc") == realm.identity("Brannoc")


SAME = {
    "short and long pool": (
        "pools: {horde: {temporary: 5}}",
        "pools: {Horde: {TEMPORARY: {target: '5'}}}",
    ),
    "defaults written out": ("", "loader: {interval_ms: 2000}\npools: {horde: {temporary: 0}}"),
    "empty sections": (
        "",
        "loader:\nidentities:\nprotected: []\nzones: {Westfall: }\npools: {horde: }",
    ),
    "order of names": ("protected: [Ana, Bo]", "protected: [bo, ANA, Bo]"),
    "order of keys": (
        "identities: {Ana: {race: Night Elf, class: druid}, Bo: {race: orc, class: 1}}",
        "identities: {bo: {class: warrior, race: ORC}, Ana: {class: druid, race: night_elf}}",
    ),
    "empty fields": (
        "identities: {Ana: {race: nightelf, class: druid}}",
        "identities: {Ana: {race: 4, class: 11, level: , gear: {}, personality: {aggression: }}}",
    ),
    "zone by name or id": ("zones: {Un'Goro Crater: {weight: 2}}", "zones: {490: {weight: 2.0}}"),
}


@pytest.mark.parametrize("one,other", SAME.values(), ids=list(SAME))
def test_the_same_realm_has_the_same_stored_form(one, other):
    assert realm_of(one).to_json() == realm_of(other).to_json()


@pytest.mark.parametrize(
    "weekday,hour,is_open",
    [(6, 17, False), (6, 18, True), (0, 0, True), (0, 1, False), (6, 0, False), (0, 18, False)],
)
def test_a_window_across_midnight_belongs_to_the_day_it_starts(weekday, hour, is_open):
    text = (
        "pools: {horde: {temporary: {schedule: [{days: sun, from: 18:00, to: 01:00, target: 1}]}}}"
    )
    (window,) = realm_of(text).pools[PoolId.HORDE_TEMPORARY].schedule
    assert window.covers(weekday, hour * 60) is is_open
