"""However a secret is mistyped, no part of it is printed."""

import socket
from pathlib import Path

import pytest
from sqlalchemy import make_url

from realmctl.setup.addresses import shown_url
from tests.support.server_files import CONF, write


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def assert_refused(ran, cause):
    said = ran.out + ran.err
    assert ran.code == 2 and cause in said, said
    assert "hunter" not in said and "Traceback" not in said, said


@pytest.mark.parametrize("password", ["hunter1;hunter2", "hunter1;hunter2;hunter3", "hunter1;"])
def test_a_semicolon_in_a_password_is_named_as_the_cause(realmctl, password):
    write(Path("worldserver.conf"), CONF.replace("dbsecret;acore_ch", f"{password};acore_ch"))
    assert_refused(realmctl("init"), "worldserver.conf:3) has too many fields")
    assert not Path("realmctl.env").exists()


@pytest.mark.parametrize("address", ["me;hunter1;hunter2", "hunter1;me;chars", "me;chars;hunter1"])
def test_fields_that_slipped_are_not_shown(realmctl, monkeypatch, closed_port, address):
    for name in ("REALMCTL_AUTH_DB", "REALMCTL_CHARACTERS_DB"):
        monkeypatch.setenv(name, f"127.0.0.1;{closed_port};{address}")
    for command in (["status"], ["doctor", "--wait", "0"]):
        assert_refused(realmctl(*command), f"REALMCTL_CHARACTERS_DB at 127.0.0.1:{closed_port}")


def test_a_refused_login_does_not_repeat_the_user(realmctl, monkeypatch, mysql_url):
    server = make_url(mysql_url)
    for name in ("REALMCTL_AUTH_DB", "REALMCTL_CHARACTERS_DB"):
        monkeypatch.setenv(name, f"{server.host};{server.port or 3306};hunter1;me;hunter2")
    assert_refused(realmctl("status"), "Access denied")


def test_the_simulators_database_url(realmctl, closed_port):
    sim = ("sim", "--dir", "sim", "--mysql")
    assert_refused(realmctl(*sim, "mysql://root:hunter1"), "no valid port")
    url = f"mysql://root:hunter1@hunter2@127.0.0.1:{closed_port}"
    assert_refused(realmctl(*sim, url), "on '127.0.0.1'")


@pytest.mark.parametrize("name", ["REALMCTL_SOAP_URL", "REALMCTL_URL", "LLM_URL"])
def test_a_password_that_would_pass_for_an_address(realmctl, monkeypatch, name):
    monkeypatch.setenv(name, "http://hunter1:12/hunter2@127.0.0.1")
    assert_refused(realmctl("status"), "%2F")


def test_a_logged_url_has_no_login():
    assert shown_url("https://me:hunter@realm.test:8/a?key=hunter") == "https://realm.test:8/a"


@pytest.mark.parametrize(
    "command", [["validate"], ["init", "--conf"], ["init", "--compose"]], ids=" ".join
)
def test_the_env_file_given_in_place_of_another(realmctl, command):
    write(Path("my.env"), "ALE_BRIDGE_TOKEN=hunter1\nREALMCTL_AUTH_DB=mysql://u:hunter2@h/d\n")
    assert_refused(realmctl(*command, "my.env"), "")
