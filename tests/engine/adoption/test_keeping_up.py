"""Adopted pool bots go on growing as random bots did, and their pool says how closely it looks."""

import pytest

from tests.support.operators_folder import switch_random_bots_off

POOL = "pools: {alliance: {persistent: {target: 1, %s}}}"


@pytest.fixture
def adopted(rig, operator):
    """The name of a level 30 warrior."""
    rig.world.add_character("Mule", rig.world.add_account("RNDBOT0"), race=3, level=30)
    switch_random_bots_off(rig, operator)
    ran = operator.run("adopt", "--account-prefix", "rndbot", "--pool", "persistent", "--yes")
    assert ran.status == 0
    return "Mule"


def gain(rig, name, level):
    """Whether its spells and its gear have kept up."""
    player = rig.world.player(name)
    spells, gear = set(player.spells), {item.entry for item in player.gear.values()}
    rig.world.command(f"character level {name} {level}")
    rig.run(2)
    return player.spells > spells, {item.entry for item in player.gear.values()} != gear


@pytest.mark.parametrize("field,grows", [("", True), ("maintenance: false", False)])
def test_a_new_level_brings_spells_talents_and_gear(rig, adopted, field, grows):
    rig.apply(POOL % field)
    assert gain(rig, adopted, 50) == (grows, grows)
    assert (rig.world.player(adopted).free_talent_points == 0) == grows
    rig.skip(301)
    assert rig.world.player(adopted).level == 50 and not rig.journal(kinds=["maintain"])


def test_maintenance_repairs_an_adopted_bot_and_takes_no_level_that_it_earned(rig, adopted):
    rig.apply(POOL % "")
    gain(rig, adopted, 50)
    player, chest = rig.world.player(adopted), 4
    rig.world.lua(
        f"local p = GetPlayerByName('Mule'); p:RemoveItem(p:GetEquippedItemBySlot({chest}), 1)"
    )
    rig.skip(301)
    assert chest not in player.gear
    rig.apply(POOL % "maintenance: true")
    rig.skip(301)
    assert chest in player.gear and player.level == 50 and player.fixed_level


def test_a_pool_without_maintenance_leaves_its_own_bots_unchecked(rig):
    rig.apply(POOL % "levels: [30], maintenance: false")
    (name,) = rig.online
    rig.world.command(f"character level {name} 33")
    rig.skip(301)
    assert rig.world.player(name).level == 33
