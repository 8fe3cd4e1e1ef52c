"""Plot armor, on the server's own damage hooks."""

import pytest

from tests.support.conformance import ORC
from tests.support.script_calls import covers

LETHAL = 1_000_000
WOLF = "local wolf = p:SpawnCreature(299, p:GetX(), p:GetY(), p:GetZ(), 0, 3, 1000); "
STATE = " return p:GetHealth(), p:IsAlive()"


@pytest.fixture
def hero(realm):
    bot = realm.bot(level=20)
    realm.ok("protect", names=[bot.name.upper()])
    return bot


@covers("op:protect RegisterAllCreatureEvent creature:7 GetTypeId GetHealth")
def test_a_creatures_lethal_hit_leaves_one_hit_point_and_a_lesser_hit_is_untouched(hero):
    lesser = "local had = p:GetHealth(); wolf:DealDamage(p, 7); return had - p:GetHealth()"
    assert hero.run(WOLF + lesser) == 7
    assert hero.run(WOLF + "wolf:DealDamage(p, a)" + STATE, LETHAL) == [1, True]
    assert hero.event("armor")["damage"] == LETHAL


@covers("player:66")
def test_so_does_a_players_and_the_characters_own(realm, hero):
    enemy = realm.bot(race=ORC)
    enemy.run("p:Teleport(a:GetMapId(), a:GetX(), a:GetY(), a:GetZ(), 0)", hero.typed)
    enemy.event("map")
    for attacker in (enemy, hero):
        hit = "p:SetHealth(50); a:DealDamage(p, b)"
        assert hero.run(hit + STATE, attacker.typed, LETHAL) == [1, True]


@covers("player:8")
def test_someone_unprotected_dies_and_the_killer_is_named(realm, hero):
    extra = realm.bot()
    name, alive = extra.run(
        WOLF + "wolf:DealDamage(p, a) return wolf:GetName(), p:IsAlive()", LETHAL
    )
    assert (alive, extra.event("killed")["by"]) == (False, name)


@covers("op:resurrect GetPlayerByName player:6")
def test_a_kill_passes_no_damage_hook_so_it_is_reported_and_undone(realm, hero):
    assert hero.run("a:Kill(p)" + STATE, realm.bot().typed) == [0, False]
    hero.event("protected_died")
    realm.ok("resurrect", name=hero.name)
    assert hero.get("p:IsAlive(), p:IsFullHealth()") == [True, True]


def test_the_list_is_kept_in_a_file_across_a_reload(realm, hero):
    realm.reload()
    assert realm.peer.of("hello")[-1]["protected"] == [hero.name.upper()]
    assert hero.run("p:DealDamage(p, a)" + STATE, LETHAL) == [1, True]
