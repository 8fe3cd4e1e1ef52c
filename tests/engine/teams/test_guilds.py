"""Declared guilds, with the engine and the real Lua script."""

from sqlalchemy import text

from tests.support.rig import DRAINING

DWARF = "race: dwarf, class: warrior"
POOLS = "pools: {alliance: {persistent: 4}, horde: {persistent: 2}}\n"


def watch(leader="Brannoc", members=2, durin=", guild_rank: 1", more=""):
    lead = f"leader: {leader}, " if leader else ""
    return (
        f"{POOLS}guilds: {{Night Watch: {{{lead}pool_members: {members}}}}}\n"
        f"identities: {{Brannoc: {{{DWARF}, guild: Night Watch}}, "
        f"Durin: {{{DWARF}, guild: Night Watch{durin}}}{more}}}\n"
    )


def ranks(rig):
    rig.run(1)
    names = {guid: row["name"] for guid, row in rig.rows.items()}
    return {names[row["guid"]]: row["rank"] for row in rig.databases.rows("guild_member")}


def pool_members(rig):
    return [rig.bots[name].pool for name in ranks(rig) if name in rig.bots and rig.bots[name].pool]


def test_a_guild_is_founded_filled_ranked_thinned_handed_on_and_never_disbanded(rig):
    assert "found" in [step.kind for step in rig.diff(watch()).actions]
    rig.apply(watch())
    assert (ranks(rig)["Brannoc"], ranks(rig)["Durin"]) == (0, 1)
    assert pool_members(rig) == ["alliance/persistent"] * 2

    rig.apply(watch("Durin", members=1, durin=""))
    assert (ranks(rig)["Brannoc"], ranks(rig)["Durin"], len(pool_members(rig))) == (1, 0, 1)
    before = ranks(rig)
    rig.apply(f"{POOLS}identities: {{Brannoc: {{{DWARF}}}, Durin: {{{DWARF}}}}}")
    assert ranks(rig) == before


def test_a_guild_that_a_human_leads_is_only_joined(rig):
    rig.world.add_human("Zaku")
    rig.world.guild("Night Watch", "Zaku")
    rig.apply(watch())
    assert "only joined" in rig.plan.notes[0] and len(pool_members(rig)) == 2
    rig.apply(watch(members=0))
    assert sorted(ranks(rig).values()) == [0, 4, 4, 4, 4] and ranks(rig)["Zaku"] == 0


def test_an_orc_is_refused_by_a_guild_of_the_alliance(rig):
    rig.world.add_human("Zaku")
    rig.world.guild("Night Watch", "Zaku")
    rig.apply(watch(None, more=", Gorzha: {race: orc, class: hunter, guild: Night Watch}"))
    (blocked,) = rig.plan.blocked
    assert (blocked.name, "other faction" in blocked.message) == ("Gorzha", True)
    assert "Gorzha" not in ranks(rig) and "Brannoc" in ranks(rig)


def test_a_pool_bot_that_changed_faction_is_reported_and_its_place_is_filled(rig):
    rig.apply(DRAINING + "pools: {alliance: {persistent: 1}}")
    (name,) = rig.online
    rig.world.restart()
    with rig.store.database.writing() as db:
        db.execute(text("UPDATE characters SET race = 2"))
    rig.converge()
    assert f"{name} has changed faction" in rig.plan.warnings[0]
    assert len(rig.online) == 1 and name not in rig.online and len(rig.rows) == 2
