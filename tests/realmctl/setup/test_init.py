"""`realmctl init` turns a server's configuration into settings and a realm that work."""

import json
import os
import re
import shutil
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner
from sqlalchemy import make_url

from realmctl.commands.init import init
from realmctl.settings import Settings
from realmctl.setup.initialise import initialise
from realmctl.setup.server import Server
from reconciler.model.errors import RealmctlError
from reconciler.source import load
from tests.support.server_files import COMPOSE, CONF, write

REALM = Path("realm/realm.yaml")


def run(*arguments):
    return CliRunner().invoke(init, arguments, catch_exceptions=False)


def native(**playerbots):
    lines = "".join(f"AiPlayerbot.{key} = {value}\n" for key, value in playerbots.items())
    write(Path("etc/modules/playerbots.conf"), lines)
    return write(Path("etc/worldserver.conf"), CONF)


def targets():
    return [pool.target for pool in load("realm").realm.pools.values()]


def test_a_native_server_gives_working_settings():
    conf = native()
    output = run().output
    settings = Settings.load(None, {})
    bridge_token, operator_token = settings.require_service()
    assert make_url(settings.require_databases()[0]).password == "dbsecret"
    assert settings.worldserver_conf == conf.resolve()
    assert f'AzerothAI.Token = "{bridge_token}"' in output and f"{conf}:2" in output
    assert operator_token not in output and "dbsecret" not in output
    assert os.name == "nt" or Path("realmctl.env").stat().st_mode & 0o777 == 0o600
    schema = REALM.parent / re.search(r"\$schema=(.*)", REALM.read_text("utf-8"))[1]
    assert "pools" in json.loads(schema.read_bytes())["properties"]


def test_while_random_bots_run_the_translation_waits_in_comments():
    native(MinRandomBots=100, MaxRandomBots=300, RandomBotAllianceRatio=2, RandomBotHordeRatio=1)
    output = run().stdout
    assert targets() == [0, 0, 0, 0]
    assert "Beside them" in output and "In their place" in output
    assert not load("realm").realm.queues.battlegrounds
    text = re.sub(r"(?m)^# (?=protected:|identities:|  )", "", REALM.read_text("utf-8"))
    write(REALM, re.sub(r"(?:0|false) # (?=\d|true)", "", text))
    assert load("realm").realm.queues.battlegrounds
    assert targets() == [200, 0, 100, 0]


@pytest.mark.parametrize(
    "playerbots,want,levels",
    [
        ({"RandomBotMinLevel": 10, "RandomBotMaxLevel": 60}, [250, 0, 250, 0], "10 to 60"),
        ({"MaxRandomBots": 12000, "RandomBotMaxLevel": 255}, [5000, 1000, 5000, 1000], "1 to 80"),
        ({"RandomBotAllianceRatio": 0, "RandomBotHordeRatio": 0}, [250, 0, 250, 0], "1 to 80"),
        ({"DisableRandomLevels": 1, "RandombotStartingLevel": 5}, [250, 0, 250, 0], "5 to 5"),
        ({"RandomBotMinLevel": 70, "RandomBotMaxLevel": 0}, [250, 0, 250, 0], "1 to 1"),
    ],
)
def test_with_random_bots_off_the_translation_is_live(playerbots, want, levels):
    native(RandomBotAutologin=0, **playerbots)
    assert f"bot levels: {levels}\n" in run().stdout
    assert targets() == want


def test_a_value_that_the_server_cannot_read_is_explained():
    native(MaxRandomBots="900 # more")
    assert "playerbots.conf:1 is not a whole number" in run().stdout


def test_nothing_is_overwritten():
    native()
    write(Path("realm/mine.yml"), "version: 1")
    write(Path(".gitignore"), "notes")
    run()
    assert not REALM.exists()
    assert Path(".gitignore").read_text() == "notes\nrealmctl.env\n"
    before = Path("realmctl.env").read_bytes()
    with pytest.raises(RealmctlError, match="never overwrites"):
        run()
    assert Path("realmctl.env").read_bytes() == before


@pytest.mark.parametrize("token,kept", [("a-good-token-0123456789", True), ("12345", False)])
def test_the_servers_token_is_kept_if_it_is_good(token, kept):
    write(Path("worldserver.conf"), f"{CONF}AzerothAI.Token = {token}")
    output = run().stdout
    assert (Settings.load(None, {}).require_service()[0] == token) is kept
    assert ("in place of worldserver.conf:5" in output) is not kept


def test_an_awkward_path_is_recorded_exactly():
    conf = write(Path("Bob's #1 $realm\\\\b/worldserver.conf"), CONF)
    run("--conf", str(conf))
    assert Settings.load(None, {}).worldserver_conf == conf.resolve()


def test_under_docker_the_printed_lines_complete_the_server():
    write(Path("docker-compose.yml"), COMPOSE)
    write(Path(".env"), "DOCKER_DB_EXTERNAL_PORT=13306\nDOCKER_SOAP_EXTERNAL_PORT=17878")
    write(Path("env/dist/etc/worldserver.conf"), f"{CONF}SOAP.Enabled = 1")
    printed = re.search(r"(?m)^ +services:\n( .*\n)+", run().stdout)[0]
    write(Path("docker-compose.override.yml"), dedent(printed))

    settings = Settings.load(None, {})
    assert settings.auth_db == "mysql+pymysql://root:password@127.0.0.1:13306/auth"
    assert settings.soap_url == "http://127.0.0.1:17878"
    config = settings.server.config
    assert config.text("AzerothAI.Token") == settings.require_service()[0]
    assert config.text("AzerothAI.Url") == "http://host.docker.internal:3000"
    assert settings.server.script_folder() == Path("lua_scripts").resolve()
    assert not settings.server.auto_reloads


@pytest.mark.parametrize("platform,host", [("linux", "0.0.0.0"), ("win32", "127.0.0.1")])
def test_it_listens_where_the_container_can_reach_it(platform, host):
    server = Server.read(None, write(Path("compose.yml"), COMPOSE), {})
    initialise(server, Path("realmctl.env"), Path("realm"), platform)
    assert Settings.load(None, {}).listen_host == host


def test_the_shipped_override_connects_both_sides():
    write(Path("docker-compose.yml"), COMPOSE)
    run()
    shutil.copy(Path(__file__).parents[3] / "deploy/docker-compose.override.yml", ".")
    write(Path(".env"), re.search("ALE_BRIDGE_TOKEN=.*", Path("realmctl.env").read_text())[0])
    server = Settings.load(None, {}).server
    variables = server.compose.find("realmctl").variables
    inside = Settings.load(write(Path("empty"), ""), {n: o.value for n, o in variables.items()})
    assert server.config.text("AzerothAI.Token") == inside.require_service()[0]
    assert server.config.text("AzerothAI.Url") == f"http://realmctl:{inside.listen_port}"
    assert {make_url(url).host for url in inside.require_databases()} == {"ac-database"}


def test_a_native_build_in_a_checkout_is_not_taken_for_docker():
    write(Path("core/docker-compose.yml"), COMPOSE)
    write(Path("core/env/dist/etc/worldserver.conf"), CONF)
    write(Path("core/env/dist/bin/worldserver"), "")
    report = json.loads(run("--format", "json").stdout)
    assert (report["docker"], report["warnings"]) == (False, [])
    assert Path(report["script_folder"]) == Path("core/env/dist/bin/lua_scripts").resolve()


FAULTS = {
    "found no": {},
    "several": {"a/worldserver.conf": CONF, "b/etc/worldserver.conf": CONF},
    "no CharacterDatabaseInfo": {"worldserver.conf": "LoginDatabaseInfo = h;1;u;p;d"},
    "has a # comment": {"worldserver.conf": CONF.replace('auth"', 'auth" # mine')},
    "publishes no port": {
        "compose.yml": COMPOSE,
        "compose.override.yml": "services: {ac-database: {ports: !override []}}",
    },
}


@pytest.mark.parametrize("cause,files", FAULTS.items(), ids=list(FAULTS))
def test_a_fault_writes_nothing(cause, files):
    for name, content in files.items():
        write(Path(name), content)
    before = set(Path().rglob("*"))
    with pytest.raises(RealmctlError, match=cause):
        run()
    assert set(Path().rglob("*")) == before
