"""An identity's whole life: made, edited, paused, retired, deleted."""

from itertools import chain

import pytest

from reconciler.plan import builder
from tests.support.rig import BRISK


def brannoc(more="", name="Brannoc", kind="race: dwarf, class: warrior"):
    return f"identities: {{{name}: {{{kind}, {more}}}}}\n"


ALLOWED = "guards: {max_deletes: 1}\n"


def steps(plan):
    return [(action.kind, action.name) for action in plan.actions]


def test_an_offline_identity_is_made_and_not_logged_in(rig):
    rig.apply(brannoc("state: offline"))
    assert len(rig.rows) == 1 and not rig.online
    assert rig.diff().converged


def test_one_that_leaves_the_file_is_logged_out_kept_and_found_again(rig):
    rig.apply(brannoc())
    guid = rig.world.guid("Brannoc")
    rig.apply(BRISK)
    assert not rig.online and list(rig.rows) == [guid]
    assert steps(rig.diff(brannoc())) == [("login", "Brannoc")]


def test_a_renamed_key_is_a_new_character_and_the_diff_warns(rig):
    rig.apply(brannoc())
    plan = rig.diff(brannoc(name="Brannok"))
    assert steps(plan) == [("create", "Brannok"), ("login", "Brannok"), ("logout", "Brannoc")]
    assert "A renamed key is a new character" in plan.notes[0]


def test_a_name_that_a_human_holds_blocks_that_identity_alone(rig):
    rig.world.add_human("Brannoc")
    rig.apply(
        "identities: {BRANNOC: {race: dwarf, class: warrior}, Ulla: {race: orc, class: rogue}}"
    )
    assert rig.online == {"Ulla"}
    assert [blocked.name for blocked in rig.plan.blocked] == ["Brannoc"]
    assert not rig.status["converged"]


def test_a_reserved_name_is_blocked(rig):
    rig.databases.insert("reserved_name", {"name": "brannoc"})
    plan = rig.diff(brannoc())
    assert not plan.actions and "reserves" in plan.blocked[0].message


@pytest.mark.parametrize(
    "kind,what",
    [("race: human, class: warrior", "race"), ("race: dwarf, class: priest, spec: holy", "class")],
)
def test_a_changed_race_or_class_is_reported_and_never_converted(rig, kind, what):
    rig.apply(brannoc("spec: arms"))
    rig.apply(brannoc(kind=kind))
    player = rig.world.player("Brannoc")
    assert (player.race, player.class_id) == (3, 1)
    assert what in rig.plan.notes[0] and "never converted" in rig.plan.notes[0]


def test_an_edit_shows_field_by_field_and_is_applied_once(rig):
    rig.apply(brannoc("level: 20, spec: arms, personality: {aggression: 0.2}"))
    edited = brannoc("level: 40, spec: fury, personality: {aggression: 0.9}, gear: {quality: rare}")
    (update,) = rig.diff(edited).actions
    assert update.changes == (
        ("gear.quality", None, "rare"),
        ("level", 20, 40),
        ("personality.aggression", 0.2, 0.9),
        ("spec", "arms", "fury"),
    )
    rig.apply(edited)
    player = rig.world.player("Brannoc")
    assert (player.level, player.spec) == (40, 1)
    assert rig.journal(kinds=["update"])[2].before["level"] == 20
    rig.world.command("character level Brannoc 45")
    rig.world.restart()
    rig.skip(3600)
    assert rig.world.player("Brannoc").level == 45
    assert rig.diff().converged


def test_with_maintenance_an_identity_is_held_at_its_level(rig):
    rig.apply(brannoc("level: 20, maintenance: true"))
    rig.world.command("character level Brannoc 45")
    rig.skip(301)
    assert rig.world.player("Brannoc").level == 20


def test_an_edit_to_an_offline_identity_waits_for_its_next_login(rig):
    rig.apply(brannoc("level: 20"))
    rig.apply(brannoc("level: 30, state: offline"))
    assert rig.diff().converged
    rig.apply(brannoc("level: 30"))
    assert rig.world.player("Brannoc").level == 30


def test_a_paused_identity_stays_online_still_and_able_to_fight_back(rig):
    rig.apply(brannoc("state: paused"))
    player = rig.world.player("Brannoc")
    where = player.position
    rig.skip(6 * 3600)
    assert player.position == where and "stay" in player.strategies
    assert not any("passive" in each for each in player.ai.strategies)
    rig.stop_engine()
    assert rig.diff().converged
    rig.world.restart()
    rig.start_engine()
    rig.converge()
    assert "stay" in rig.world.player("Brannoc").strategies and rig.bots["Brannoc"].paused
    rig.apply(brannoc())
    assert not rig.bots["Brannoc"].paused and rig.journal(kinds=["move"])


def test_retirement_is_final_and_never_a_deletion(rig):
    rig.apply(brannoc())
    assert [a.irreversible for a in rig.diff(brannoc("state: retired")).actions] == [False, True]
    rig.apply(brannoc("state: retired"))
    assert not rig.online and rig.bots["Brannoc"].retired
    for state in ("online", "deleted"):
        rig.apply(ALLOWED + brannoc(f"state: {state}"))
        assert "retired" in rig.plan.blocked[0].message
        assert len(rig.rows) == 1 and not rig.online
    assert rig.journal(name="Brannoc", kinds=["create"])


def test_deletion_logs_out_then_erases_then_forgets(rig):
    rig.apply(brannoc())
    rig.apply(ALLOWED + brannoc("state: deleted"))
    assert not rig.rows and not rig.bots and not rig.online
    assert [(e.kind, e.state) for e in rig.journal(name="Brannoc", kinds=["logout", "delete"])] == [
        ("logout", "pending"),
        ("logout", "succeeded"),
        ("delete", "pending"),
        ("delete", "succeeded"),
    ]
    assert len(rig.databases.rows("account")) == 1
    assert rig.diff().converged


def test_one_that_the_server_s_own_setting_protects_cannot_be_deleted(sqlite_databases, make_rig):
    rig = make_rig(sqlite_databases, config={"AzerothAI.ProtectedCharacter": "brannoc"})
    rig.apply(brannoc())
    rig.apply(ALLOWED + brannoc("state: deleted"))
    assert rig.online == {"Brannoc"} and "protected" in rig.plan.blocked[0].message


def test_a_raid_team_joins_a_human_s_guild_and_is_the_same_after_a_restart(rig):
    rig.world.add_human("Zaku", online=True)
    rig.world.guild("Ironbound", "Zaku")
    names = [f"Raider{a}{b}" for a in "bcdfh" for b in "aeiou"]
    team = "".join(f"  {name}: {{recipe: raider}}\n" for name in names)
    recipe = "{race: dwarf, class: paladin, level: 80, guild: ironbound, gear: {quality: epic}}"
    rig.apply(f"recipes: {{raider: {recipe}}}\nidentities:\n{team}")

    def look():
        players = map(rig.world.player, names)
        return [(p.guid, p.guild.name, {s: i.guid for s, i in p.gear.items()}) for p in players]

    before = look()
    assert {guild for _, guild, _ in before} == {"Ironbound"} and all(gear for *_, gear in before)
    rig.world.restart()
    rig.skip(600)
    assert look() == before
    assert rig.diff().converged


def test_a_guild_that_does_not_exist_is_reported_and_the_rest_goes_on(rig):
    rig.apply(brannoc("guild: Nowhere"))
    assert rig.online == {"Brannoc"} and "no guild 'Nowhere'" in rig.plan.blocked[0].message


def test_recruitable_by_is_enforced_in_the_game(rig):
    rig.world.add_human("Zaku", online=True)
    rig.apply(brannoc("recruitable_by: nobody"))
    assert not rig.world.invite("Zaku", "Brannoc")
    rig.apply(brannoc("recruitable_by: anyone"))
    assert rig.world.invite("Zaku", "Brannoc")


def test_a_pause_waits_quietly_for_a_human_s_group_to_end(rig):
    rig.world.add_human("Zaku", online=True)
    rig.apply(brannoc())
    rig.world.invite("Zaku", "Brannoc")
    rig.run(1)
    rig.apply(brannoc("state: paused"))
    assert "human's group" in rig.plan.notes[0] and not rig.bots["Brannoc"].paused
    rig.world.leave_group("Brannoc")
    rig.until(lambda: rig.bots["Brannoc"].paused)


def test_a_step_that_has_to_wait_is_tried_less_and_less_often(rig):
    rig.apply(brannoc("level: 20"))
    rig.world.player("Brannoc").alive = False
    rig.declare(brannoc("level: 30"))
    rig.run(600, 1)
    assert 4 < [entry.state for entry in rig.journal(kinds=["update"])].count("deferred") < 10
    rig.world.player("Brannoc").alive = True
    rig.converge(400)
    assert rig.world.player("Brannoc").level == 30


def test_maintenance_holds_only_a_written_level_and_the_diff_marks_a_loss(rig):
    rig.apply(brannoc())
    rig.world.command("character level Brannoc 60")
    rig.apply(brannoc("maintenance: true"))
    rig.skip(301)
    assert rig.world.player("Brannoc").level == 60
    (edit,) = rig.diff(brannoc("maintenance: true, level: 20")).actions
    assert edit.irreversible and "level 60 now, and goes down to 20" in edit.reason


def test_a_fight_is_noticed_though_other_steps_follow_each_login(rig):
    rig.apply(brannoc("state: paused"))
    for _ in range(3):
        rig.world.logout("Brannoc")
        rig.run(8)
    assert len(rig.journal(kinds=["fight"])) == 1


def test_an_identity_leaves_another_guild_for_the_declared_one(rig):
    rig.world.add_human("Zaku")
    rig.world.guild("Ironbound", "Zaku")
    rig.apply(brannoc("level: 20"))
    rig.world.guild("Strays", "Brannoc")
    rig.apply(brannoc("level: 20, guild: Ironbound"))
    assert rig.world.player("Brannoc").guild.name == "Ironbound" and rig.plan.converged


@pytest.mark.parametrize("written, kept_up", [("", True), (", maintenance: false", False)])
def test_a_hunter_that_earns_a_level_gets_its_pet_unless_maintenance_is_off(rig, written, kept_up):
    rig.apply(f"identities: {{Brannoc: {{race: dwarf, class: hunter, level: 9{written}}}}}")
    rig.world.give_xp("Brannoc", 3600)
    rig.run(2)
    hunter = rig.world.player("Brannoc")
    assert (hunter.level, bool(hunter.pet)) == (10, kept_up)


def test_a_name_that_the_game_client_reserves_is_blocked_or_exchanged(rig, monkeypatch):
    candidates = builder.name_candidates
    monkeypatch.setattr(builder, "name_candidates", lambda *of: chain(["Ysera"], candidates(*of)))
    rig.declare("pools: {horde: {persistent: 1}}\nidentities: {Thrall: {race: orc, class: shaman}}")
    rig.run(15)
    assert len(rig.online) == len(rig.rows) == 1 and "Ysera" not in rig.bots
    assert [(b.name, b.message) for b in rig.plan.blocked] == [
        ("Thrall", "the server reserves this name")
    ]
