"""Only what the server reads of Playerbots' settings counts, and advice names what it reads."""

from pathlib import Path

import pytest

from reconciler.game.conf import Option, read_server_config
from reconciler.game.playerbots_settings import PlayerbotsSettings
from reconciler.render.adoption import EMPTY_QUEUES
from tests.support.operators_folder import troubles
from tests.support.server_files import COMPOSE, CONF, SAVED_AS, write

MODULES = Path("server/etc/modules")
SHARED = "PlayerbotsDatabaseInfo = h;1;u;p;d\nPlayerbots.Updates.EnableDatabases = 1\n"
OTHER = {"AiPlayerbot": "Playerbots", "Playerbots": "AiPlayerbot"}
each_build = pytest.mark.parametrize("build", OTHER)


def lines(prefix, **values):
    return "".join(f"{prefix}.{name} = {value}\n" for name, value in values.items())


def built_with(prefix, folder=MODULES):
    return write(folder / "playerbots.conf.dist", SHARED + lines(prefix, Enabled=1))


def read(**variables):
    conf = write(MODULES.with_name("worldserver.conf"), CONF)
    options = {name: Option(value, f"{name} here") for name, value in variables.items()}
    return PlayerbotsSettings.of(read_server_config(conf, options))


def init(realmctl):
    write(MODULES.with_name("worldserver.conf"), CONF)
    ran = realmctl("init")
    assert ran.code == 0, ran.err
    return ran.out + ran.err + Path("realm/realm.yaml").read_text("utf-8")


@each_build
@pytest.mark.parametrize("save", SAVED_AS.values(), ids=list(SAVED_AS))
def test_the_template_tells_the_prefix_and_dead_keys_are_pointed_out(build, save):
    template = built_with(build)
    write(template, save(template.read_text()))
    written = lines(OTHER[build], MaxRandomBots=7, Enabled=1) + lines(build, Enabled=1)
    write(MODULES / "playerbots.conf", SHARED + written)
    settings = read()
    assert (settings.prefix, settings.integer("MaxRandomBots", 500)) == (build, 500)
    (warning,) = settings.ignored()
    assert f"ignores {OTHER[build]}.MaxRandomBots at {MODULES / 'playerbots.conf'}:3: " in warning


def test_variables_follow_the_prefix():
    built_with("Playerbots")
    settings = read(AC_PLAYERBOTS_MAX_RANDOM_BOTS="7", AC_AI_PLAYERBOT_MAX_RANDOM_BOTS="9")
    assert settings.integer("MaxRandomBots", 500) == 7
    assert "ignores AC_AI_PLAYERBOT_MAX_RANDOM_BOTS here" in next(settings.ignored())


def test_with_no_template_the_keys_tell_and_with_no_keys_advice_gives_both():
    assert read(AC_PLAYERBOTS_ENABLED="1").keyed([("A", "0")]) == [("Playerbots.A", "0")]
    unknown = read(AC_PLAYERBOTS_DATABASE_INFO="x", AC_PLAYERBOTS_UPDATES_ENABLE_DATABASES="1")
    assert unknown.keyed([("A", "0")]) == [("AiPlayerbot.A", "0"), ("Playerbots.A", "0")]


@each_build
def test_init_reads_and_advises_under_the_servers_prefix(realmctl, build):
    built_with(build)
    values = {"MinRandomBots": 40, "MaxRandomBots": 40, "RandomBotMaxLevel": 60}
    write(MODULES / "playerbots.conf", lines(build, DisabledWithoutRealPlayer=1, **values))
    said = init(realmctl)
    assert "bots: 40\n" in said and "bot levels: 1 to 60" in said and EMPTY_QUEUES in said
    for name in ("MaxRandomBots = 0", "DisabledWithoutRealPlayer = 0", "DeleteRandomBotAccounts"):
        assert f" {build}.{name}" in said
    assert f" {OTHER[build]}." not in said


def test_under_docker_the_sources_win_over_a_template_of_an_earlier_build(realmctl):
    write(Path("compose.yml"), f"{COMPOSE}      - ./modules:/azerothcore/modules\n")
    write(Path("env/dist/etc/worldserver.conf"), CONF)
    built_with("AiPlayerbot", Path("env/dist/etc/modules"))
    built_with("Playerbots", Path("modules/mod-playerbots/conf"))
    said = realmctl("init").out
    assert 'AC_PLAYERBOTS_MAX_RANDOM_BOTS: "0"' in said and "AC_AI_PLAYERBOT" not in said


def test_doctor_and_adopt_on_a_build_with_the_new_prefix(sqlite_databases, make_rig, operator):
    rig = make_rig(sqlite_databases, playerbots_prefix="Playerbots")
    rig.world.add_random_bots(2, chosen=2)
    built_with("Playerbots")
    operator.conf |= {"Playerbots.DeleteRandomBotAccounts": 1, "Playerbots.IncrementalGearInit": 0}
    findings = operator.doctor()
    assert set(troubles(findings)) == {"playerbots.deletes_accounts", "playerbots.open_port"}
    assert " Playerbots.CommandServerPort = 0" in findings["playerbots.open_port"]["fix"]
    assert "AiPlayerbot.CommandServerPort" in findings["server.ignored_line"]["message"]
    assert "playerbots.queues" not in findings

    take_over = ("adopt", "--account-prefix", "rndbot", "--pool", "persistent", "--yes")
    refusal = operator.run(*take_over).err
    assert " Playerbots.MaxRandomBots = 0" in refusal and EMPTY_QUEUES in refusal
    off = {"Playerbots.RandomBotAutologin": 0, "Playerbots.MaxRandomBots": 0}
    operator.conf |= off
    rig.world.config.update(off)
    rig.world.restart()
    rig.run(1)
    adopted = operator.run(*take_over)
    assert adopted.status == 0 and EMPTY_QUEUES in adopted.out
    assert "keep Playerbots.DeleteRandomBotAccounts at 0" in adopted.out
    assert operator.doctor()["playerbots.queues"]["message"] == EMPTY_QUEUES
    operator.declare("queues: {dungeon_finder: true, battlegrounds: true}")
    assert "playerbots.queues" not in operator.doctor()


STRAYS = {
    "modules/mod-playerbots.conf": ("AiPlayerbot.MaxRandomBots", "playerbots.conf"),
    "playerbots.conf": ("Playerbots.MaxRandomBots", "playerbots.conf"),
    "modules/ale.conf": ("ALE.ScriptPath", "mod_ale.conf"),
    "modules/azerothai.conf": ("AzerothAI.Url", "worldserver.conf"),
}


@pytest.mark.parametrize("name", STRAYS)
def test_a_file_that_the_core_never_loads_is_pointed_out_and_not_believed(name):
    key, home = STRAYS[name]
    stray = write(MODULES.parent / name, f"{key} = 7")
    write(MODULES / "transmog.conf", "Transmogrification.Enable = 1")
    config = read().config
    (warning,) = config.warnings
    assert config.get(key) is None and f"ignores {stray}" in warning and warning.endswith(home)


def test_any_module_that_is_built_in_can_set_a_key():
    write(MODULES / "era.conf", "MaxPlayerLevel = 60")
    assert read().config.get("MaxPlayerLevel") is None
    write(MODULES / "era.conf.dist", "")
    assert read().config.integer("MaxPlayerLevel", 80) == 60


def test_with_no_playerbots_configuration_init_counts_no_bots(realmctl):
    said = init(realmctl).replace(str(Path.cwd()), "")
    assert "found no Playerbots configuration" in said and realmctl("validate").code == 0
    assert " 500" not in said and "still on" not in said


def test_a_playerbots_with_no_conf_file_runs_on_its_defaults(realmctl):
    built_with("Playerbots")
    assert "so Playerbots runs on its defaults" in init(realmctl)


def test_with_no_playerbots_configuration_doctor_counts_no_bots(operator):
    (MODULES / "playerbots.conf.dist").unlink()
    operator.conf["AiPlayerbot.CommandServerPort"] = None
    assert [c for c in operator.doctor() if c.startswith("playerbots")] == [
        "playerbots.unconfigured"
    ]
