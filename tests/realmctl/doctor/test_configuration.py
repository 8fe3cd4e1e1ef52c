"""Each fault in the settings, the realm and the server's files gets its own finding and fix."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.operators_folder import (
    BRIDGE_TOKEN,
    everything_in,
    free_port,
    switch_random_bots_off,
    troubles,
)
from tests.support.server_files import COMPOSE, write

CONF_FAULTS = {
    "server.ale_off": ("failure", "ALE.Enabled", "false", "ALE.Enabled = 1"),
    "server.auto_reload": ("warning", "ALE.AutoReload", None, "ALE.AutoReload = 0"),
    "server.url_missing": ("failure", "AzerothAI.Url", None, "AzerothAI.Url = http://127.0.0.1:"),
    "server.url_invalid": ("failure", "AzerothAI.Url", "localhost # us", "AzerothAI.Url = http"),
    "server.url_port": ("warning", "AzerothAI.Url", "http://localhost:1", "worldserver.conf:1"),
    "server.token_missing": ("failure", "AzerothAI.Token", None, "ALE_BRIDGE_TOKEN"),
    "server.token_differs": ("failure", "AzerothAI.Token", "another", "worldserver.conf:2"),
    "playerbots.off": ("failure", "AiPlayerbot.Enabled", 0, "Enabled = 1"),
    "playerbots.prefix": ("failure", "AiPlayerbot.RandomBotAccountPrefix", "R", "= rndbot"),
    "playerbots.deletes_accounts": ("warning", "AiPlayerbot.DeleteRandomBotAccounts", 1, "= 0"),
    "playerbots.logs_out": ("failure", "AiPlayerbot.DisabledWithoutRealPlayer", 1, "Player = 0"),
    "playerbots.fixed_level": ("warning", "AiPlayerbot.RandomBotFixedLevel", 1, "Level = 0"),
    "playerbots.no_gear": ("warning", "AiPlayerbot.IncrementalGearInit", 0, "Init = 1"),
    "playerbots.open_port": ("warning", "AiPlayerbot.CommandServerPort", None, "Port = 0"),
    "protected.unknown": ("warning", "AzerothAI.ProtectedCharacter", "Nobody", "conf:5"),
}
SETTINGS_FAULTS = {
    "settings.invalid": ("failure", "REALMCTL_LISTEN", "3000"),
    "settings.error": ("failure", "ALE_OPERATOR_TOKEN", "short"),
    "database.error": ("failure", "REALMCTL_AUTH_DB", None),
    "database.auth_unusable": ("failure", "REALMCTL_AUTH_DB", "sqlite:///absent.db"),
    "database.world_unusable": ("warning", "REALMCTL_WORLD_DB", "sqlite:///absent.db"),
    "database.playerbots_unset": ("warning", "REALMCTL_PLAYERBOTS_DB", None),
}


def test_a_sound_realm_has_no_trouble_and_nothing_is_written(operator):
    before = everything_in(operator.databases)
    assert troubles(operator.doctor()) == {}
    ran = operator.run("doctor", "--wait", "0")
    assert ran.status == 0 and "0 failures, 1 warning." in ran.out
    assert everything_in(operator.databases) == before


@pytest.mark.parametrize("code", CONF_FAULTS)
def test_a_fault_in_a_conf_file(operator, code):
    level, key, value, fix = CONF_FAULTS[code]
    operator.conf[key] = value
    findings = operator.doctor()
    assert troubles(findings) == {code: level} and fix in findings[code]["fix"]


@pytest.mark.parametrize("code", SETTINGS_FAULTS)
def test_a_fault_in_the_settings(operator, code):
    level, name, value = SETTINGS_FAULTS[code]
    operator.env[name] = value
    assert troubles(operator.doctor()) == {code: level} and not Path("absent.db").exists()


def test_what_cannot_be_checked_is_said(operator):
    operator.env |= dict.fromkeys(
        ("REALMCTL_WORLDSERVER_CONF", "ALE_BRIDGE_TOKEN", "ALE_OPERATOR_TOKEN")
    )
    codes = ("server.unknown", "soap.unset", "settings.no_tokens")
    assert troubles(operator.doctor(wait=20)) == dict.fromkeys(codes, "warning")


def test_it_goes_on_after_a_failure(operator):
    operator.declare("pols: {}")
    operator.env["REALMCTL_AUTH_DB"] = operator.databases.world_url
    operator.conf["AiPlayerbot.Enabled"] = 0
    assert set(troubles(operator.doctor())) == {
        "realm.invalid",
        "database.auth_wrong",
        "playerbots.off",
    }


def test_mod_ale_is_not_built_in(operator):
    Path("server/etc/modules/mod_ale.conf.dist").unlink()
    assert troubles(operator.doctor()) == {"server.no_ale": "failure"}


SCRIPT_FAULTS = {
    "server.script_missing": Path.unlink,
    "server.script_twice": lambda script: shutil.copy(script, script.with_name("copy.lua")),
    "server.script_differs": lambda script: write(script, script.read_bytes() + b"-- mine\n"),
    "server.script_old": lambda script: (
        script.with_name(".azerothai_bridge.sha256").unlink(),
        write(script, "local SCRIPT_VERSION = 0\n"),
    ),
}


@pytest.mark.parametrize("code", SCRIPT_FAULTS)
def test_a_fault_of_the_script_is_mended_by_its_fix(operator, code):
    SCRIPT_FAULTS[code](operator.scripts / "azerothai_bridge.lua")
    findings = operator.doctor()
    assert list(troubles(findings)) == [code]
    operator.run(*findings[code]["fix"].split("`")[1].split()[1:])
    assert troubles(operator.doctor()) == {}


def test_under_docker_the_fixes_are_variables(operator):
    variables = "    environment:\n      AC_AZEROTH_AI_URL: http://127.0.0.1:3000\n"
    variables += f"      AC_AZEROTH_AI_TOKEN: {BRIDGE_TOKEN}\n      AC_ALE_AUTO_RELOAD: '0'\n"
    write(Path("docker-compose.yml"), COMPOSE.replace("    environment:\n", variables))
    write(Path("server.env"), "")
    operator.env |= {
        "REALMCTL_WORLDSERVER_CONF": None,
        "REALMCTL_COMPOSE_FILE": "docker-compose.yml",
    }
    findings = operator.doctor()
    assert set(troubles(findings)) == {"server.url_loopback", "server.script_not_mounted"}
    fix = findings["server.url_loopback"]["fix"]
    assert f'AC_AZEROTH_AI_URL: "http://host.docker.internal:{operator.port}"' in fix
    assert "not published" in findings["playerbots.port"]["message"]

    override = "services:\n  ac-worldserver:\n    environment:\n      AC_SOAP_ENABLED: '1'\n"
    write(Path("docker-compose.override.yml"), f"{override}    {fix.splitlines()[1]}\n")
    operator.env |= {
        "REALMCTL_SOAP_URL": f"http://127.0.0.1:{free_port()}",
        "REALMCTL_SOAP_USER": "admin",
        "REALMCTL_SOAP_PASSWORD": "hunter2",
    }
    findings = operator.doctor()
    assert 'AC_SOAP_IP: "0.0.0.0"' in findings["soap.refused"]["fix"]
    assert ("server.url_unreachable" if sys.platform == "linux" else "server.url") in findings


def test_pools_beside_random_bots(operator):
    operator.declare("pools: {horde: {persistent: 30}}")
    findings = operator.doctor()
    assert set(troubles(findings)) == {"playerbots.shared_limit", "playerbots.flights"}
    assert "add 30 to MinRandomBots" in findings["playerbots.shared_limit"]["fix"]


def test_a_protected_name_that_is_nobodys(rig, operator):
    rig.world.add_human("Zaku")
    identity = "identities: {Brannoc: {race: dwarf, class: warrior}}\n"
    operator.declare(f"{identity}protected: [zaku, Brannoc]")
    assert troubles(operator.doctor()) == {}
    operator.declare("protected: [Zakuu]")
    assert "did you mean Zaku?" in operator.doctor()["protected.unknown"]["fix"]


def test_adopted_bots_that_playerbots_would_take_back_or_erase(rig, operator):
    rig.world.add_random_bots(2)
    switch_random_bots_off(rig, operator)
    operator.run("adopt", "--account", "rndbot0", "--pool", "persistent", "--yes")
    assert troubles(operator.doctor()) == {}
    operator.conf |= {
        "AiPlayerbot.RandomBotAutologin": 1,
        "AiPlayerbot.MaxRandomBots": 50,
        "AiPlayerbot.DeleteRandomBotAccounts": 1,
    }
    assert troubles(operator.doctor()) == {
        "playerbots.took_back": "failure",
        "playerbots.deletes_accounts": "failure",
    }


@pytest.mark.parametrize("version,code", [("0", "store.old"), ("99", "store.error")])
def test_a_store_of_another_version(operator, version, code):
    operator.run("db", "migrate")
    with operator.databases.engines["characters"].begin() as db:
        db.exec_driver_sql(f"UPDATE realmctl_schema SET version_num = '{version}'")
    assert troubles(operator.doctor()) == {code: "failure"}


def test_guildmates_who_may_log_in_our_bots_are_pointed_out(operator):
    operator.declare("identities: {Brannoc: {race: dwarf, class: warrior, guild: Ironbound}}")
    assert "AllowGuildBots = 0" in operator.doctor()["playerbots.guild_alts"]["fix"]
    operator.conf["AiPlayerbot.AllowGuildBots"] = 0
    assert "playerbots.guild_alts" not in operator.doctor()
