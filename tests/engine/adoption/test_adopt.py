"""`adopt` takes only what was chosen and is free, and changes nothing about it."""

import pytest

from reconciler.store import reads
from tests.support.operators_folder import everything_in, switch_random_bots_off

TAKE_OVER = ("adopt", "--account-prefix", "rndbot", "--pool", "persistent")
MULE = "identities:\n  Mule: {race: dwarf, class: warrior, %s}\n"


@pytest.fixture
def mule(rig):
    """A character on an account that nobody has logged in to."""
    return rig.world.add_character("Mule", rig.world.add_account("STORAGE"), race=3, level=43)


def sql(rig, database, statement):
    with rig.databases.engines[database].begin() as db:
        db.exec_driver_sql(statement)


def belongings(rig, name):
    player = rig.world.player(name)
    items = sorted((place, item.entry) for place, item in player.items.items())
    return player.level, player.spec, player.talent_points, items, dict(player.skills)


def test_living_beside_random_bots_leaves_them_alone(rig, operator):
    theirs = rig.world.add_random_bots(12, chosen=8)
    rig.run(2)
    before, online = [rig.rows[guid] for guid in theirs], rig.online
    rig.apply("pools: {alliance: {persistent: 3}}")
    rig.apply("loader: {interval_ms: 20, initial_delay_s: 0, surplus: drain}")
    assert len(rig.bots) == 3 and rig.online == online and len(online) == 8
    assert [rig.rows[guid] for guid in theirs] == before


def test_taking_over_random_bots(databases, make_rig, make_operator):
    rig, operator = make_rig(databases), make_operator(databases)
    rig.world.add_human("Zaku")
    guids = rig.world.add_random_bots(12, chosen=8)
    refused = operator.run(*TAKE_OVER, "--yes")
    assert refused.status == 2 and not rig.store.exists()
    assert "controlled by Playerbots" in refused.err and "may pick it" in refused.err
    assert "AiPlayerbot.MaxRandomBots = 0" in refused.err

    switch_random_bots_off(rig, operator)
    game = everything_in(databases)
    adopted = operator.run(*TAKE_OVER, "--yes")
    assert adopted.status == 0 and "DeleteRandomBotAccounts" in adopted.out
    assert "The next plan is empty" in adopted.out and operator.run("diff").status == 0
    assert everything_in(databases, but="realmctl_") == game
    bots = rig.bots.values()
    assert sorted(bot.guid for bot in bots) == guids
    assert all(bot.adopted and not bot.owed and bot.pool.faction is bot.faction for bot in bots)
    assert len(rig.journal(kinds=["adopt"])) == 12
    assert "Nothing to adopt" in operator.run(*TAKE_OVER, "--yes").out

    alliance = sum(bot.faction == "alliance" for bot in bots)
    assert f"{alliance} has them play" in adopted.out
    rig.apply(f"pools: {{alliance: {{persistent: {alliance + 1}}}}}")
    (new,) = (bot for bot in rig.bots.values() if not bot.adopted)
    assert len(rig.online) == alliance + 1 and new.key == f"alliance/persistent#{alliance + 1}"
    assert new.account not in {bot.account for bot in bots}


def test_an_edited_conf_is_not_enough_without_a_restart(rig, operator):
    rig.world.add_random_bots(3, chosen=1)
    operator.conf |= {"AiPlayerbot.RandomBotAutologin": 0, "AiPlayerbot.MaxRandomBots": 0}
    assert operator.run(*TAKE_OVER, "--yes").status == 2


def test_a_spare_account_is_refused_while_the_manager_is_on(rig, operator):
    rig.world.add_random_bots(1)
    sql(rig, "playerbots", "UPDATE playerbots_account_type SET account_type = 0")
    assert "may pick it" in operator.run(*TAKE_OVER, "--yes").err


def test_a_prefix_passes_over_addclass_accounts(rig, operator):
    rig.world.add_random_bots(13)
    switch_random_bots_off(rig, operator)
    sql(rig, "playerbots", "UPDATE playerbots_account_type SET account_type = 2 * (account_id = 2)")
    assert "AddClassAccountPoolSize = 0" in operator.run(*TAKE_OVER, "--yes").out
    assert len(rig.bots) == 10


def test_unknown_is_not_no(rig, operator, mule):
    operator.env["REALMCTL_PLAYERBOTS_DB"] = None
    ran = operator.run("adopt", "Mule", "--identity", "--yes")
    assert ran.status == 2 and "REALMCTL_PLAYERBOTS_DB is not set" in ran.err


SIGNS = {
    "logged in": "UPDATE account SET last_login = '2026-01-02 03:04:05'",
    "email address": "UPDATE account SET email = 'someone@example.org'",
    "GM level": "INSERT INTO account_access (id, gmlevel) VALUES (1, 2)",
}


@pytest.mark.parametrize("sign", SIGNS)
def test_yes_does_not_cover_an_account_that_a_person_uses(rig, operator, mule, sign):
    sql(rig, "auth", SIGNS[sign])
    ran = operator.run("adopt", "mule", "--identity", "--yes", answers="y\ny\n")
    assert ran.status == 2 and sign in ran.out and not rig.store.exists()
    assert operator.run("adopt", "mule", "--identity", "-y", "--include-human-accounts").status == 0
    assert sign in rig.journal(kinds=["adopt"])[0].reason


@pytest.mark.parametrize("answers,status", [("y\ny\n", 0), ("y\nn\n", 2), ("n\ny\n", 2), ("", 2)])
def test_a_humans_character_takes_two_answers(rig, operator, answers, status):
    rig.world.add_human("Zaku")
    assert operator.run("adopt", "Zaku", "--identity", answers=answers).status == status
    assert rig.store.exists() == (status == 0)


def test_a_prefix_only_selects_candidates(rig, operator):
    rig.world.add_random_bots(2)
    rig.world.add_human("Fan", account="RNDBOTFAN")
    switch_random_bots_off(rig, operator)
    ran = operator.run(*TAKE_OVER, "--yes", "--format", "json")
    assert len(ran.json["characters"]) == len(rig.bots) == 2 and "Fan" not in rig.bots


def test_one_refused_name_stops_them_all(rig, operator, mule):
    (guid,) = rig.world.add_random_bots(1, chosen=1)
    ran = operator.run("adopt", "Mule", rig.rows[guid]["name"], "--identity", "--yes")
    assert ran.status == 2 and "controlled by" in ran.err and not rig.store.exists()


def test_a_dry_run_writes_nothing_and_warns_of_rotation(rig, operator, mule):
    ran = operator.run("adopt", "--account", "storage", "--pool", "temporary", "--dry-run")
    assert ran.status == 0 and "Mule" in ran.out and "ERASE" in ran.out
    assert not rig.store.exists()


def test_the_printed_entry_leaves_the_plan_empty(rig, operator, mule):
    out = operator.run("adopt", "Mule", "--identity", "--yes").out
    operator.declare(out[out.index("identities:\n") : out.index("}") + 1])
    assert operator.run("diff").status == 0 and rig.bots["Mule"].key == "Mule"


@pytest.mark.parametrize("into", ["identity", "pool"])
def test_it_keeps_its_gear_level_talents_and_professions(rig, operator, into):
    rig.apply(MULE % "level: 43, spec: fury, professions: [herbalism]")
    rig.world.wear("Mule", 0, 4)
    before = belongings(rig, "Mule")
    rig.apply(MULE % "level: 43, spec: fury, professions: [herbalism], state: offline")
    rig.stop_engine()
    assert operator.run("release", "Mule", "--yes").status == 0

    text, how = (
        "pools: {alliance: {persistent: {target: 1, levels: {5-9: 1}}}}",
        "--pool=persistent",
    )
    if into == "identity":
        text, how = MULE % "level: 10, spec: arms, gear: {quality: common}", "--yes"
    operator.declare(text)
    assert operator.run("adopt", "Mule", how, "--yes").status == 0
    assert [action.kind for action in rig.diff(text).actions] == ["login"]
    rig.apply(text)
    rig.skip(700)
    assert belongings(rig, "Mule") == before and before[2] > 0
    with rig.store.reading() as db:
        (profile,) = reads.profiles(db, [rig.bots["Mule"].key]).values()
    assert '"professions":[182]' in profile


ENTRIES = {
    "write it as Mule: {race: dwarf": "identities: {Mule: {race: orc, class: warrior}}",
    "to be deleted": MULE % "state: deleted",
    "maintenance: true": MULE % "maintenance: true",
}


@pytest.mark.parametrize("cause", ENTRIES)
def test_an_entry_that_would_harm_it_is_refused(rig, operator, mule, cause):
    operator.declare(ENTRIES[cause])
    ran = operator.run("adopt", "Mule", "--yes")
    assert ran.status == 2 and cause in ran.err and not rig.store.exists()


MISTAKES = {
    "Mul --identity": "did you mean Mule?",
    "--account storag --identity": "did you mean STORAGE?",
    "--account-prefix % --identity": "no character is on an account",
    "--account-prefix= --identity": "Give character names",
    "Mule --account storage --identity": "Give character names",
    "Mule": "Give either --pool",
    "Mule --identity --pool persistent": "Give either --pool",
}


@pytest.mark.parametrize("arguments", MISTAKES)
def test_a_mistake_is_named(operator, mule, arguments):
    ran = operator.run("adopt", *arguments.split(), "--yes")
    assert ran.status == 2 and MISTAKES[arguments] in ran.text


def test_a_running_service_stops_it(rig, operator, mule):
    rig.apply("")
    ran = operator.run("adopt", "Mule", "--identity", "--yes")
    assert ran.status == 2 and "another controller is active" in ran.err and not rig.bots


def test_a_login_during_the_question_stops_it(rig, operator, mule, monkeypatch):
    monkeypatch.setattr("realmctl.commands.adopt.confirm", lambda _: rig.world.login("Mule"))
    ran = operator.run("adopt", "Mule", "--identity")
    assert ran.status == 2 and "changed after the preview" in ran.err and not rig.bots
