"""The crash in mod-ale's HttpRequest is warned of, named as a cause, and can be tried again."""

from pathlib import Path

import pytest

from tests.support.server_files import COMPOSE, CONF, write

CURES = ("realmctl module install", "#define CPPHTTPLIB_OPENSSL_SUPPORT")
SIGN = "azerothai_1_first_request"


def gives_both_cures(text):
    return all(cure in text for cure in CURES)


@pytest.mark.parametrize("built_in", [False, True])
@pytest.mark.parametrize("docker", [False, True])
def test_init_and_bridge_install_warn_unless_the_module_is_there(realmctl, docker, built_in):
    modules = ["mod-ale", *["mod-realmctl"] * built_in]
    if docker:
        write(Path("compose.yml"), f"{COMPOSE}      - ./bin/lua:/azerothcore/lua_scripts\n")
        for name in modules:
            Path("modules", name).mkdir(parents=True)
    else:
        write(Path("etc/worldserver.conf"), f"{CONF}ALE.ScriptPath = lua")
        write(Path("bin/worldserver"), f"\0{','.join(modules)},\0")
    for command in (["bridge", "install", "bin/lua"], ["init"]):
        ran = realmctl(*command)
        assert ran.code == 0 and gives_both_cures(ran.err) is not built_in


@pytest.mark.parametrize(
    "conf,folder",
    [
        ({}, "bin"),
        ({"LogsDir": "../logs"}, "logs"),
        ({"LogsDir": "a", "AzerothAI.StateDir": "b"}, "bin/b"),
    ],
)
def test_doctor_names_the_cause_and_bridge_install_clears_it(operator, conf, folder):
    operator.conf |= conf | {"RealmID": 1}
    sign = write(Path("server", folder, SIGN), "")
    another_realms = write(sign.with_name("azerothai_2_first_request"), "")
    finding = operator.doctor()["server.first_request"]
    assert SIGN in finding["message"] and "HttpRequest" in finding["message"]
    assert finding["level"] == "failure" and gives_both_cures(finding["fix"])

    operator.run("bridge", "install", "elsewhere/lua_scripts")
    assert sign.exists()
    Path("realmctl.env").unlink()
    ran = operator.run_as_saved("bridge", "install", str(operator.scripts))
    assert f"{SIGN}, so the script tries" in ran.out
    assert not sign.exists() and another_realms.exists()
    assert "server.first_request" not in operator.doctor()


@pytest.mark.parametrize("seen", [False, True])
def test_where_the_folder_is_out_of_sight_it_is_a_possible_cause(rig, operator, seen):
    rig.world.stop()
    rig.declare("")
    rig.run(4)
    if seen:
        write(Path("server/bin/Server.log"), "")
    fix = operator.doctor()["bridge.never_seen"]["fix"]
    named = "_first_request" in fix and '"mod-ale\'s HttpRequest"' in fix and gives_both_cures(fix)
    assert named is not seen
