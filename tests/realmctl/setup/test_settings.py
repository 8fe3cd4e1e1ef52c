"""Where settings come from, and what is refused."""

import uuid
from pathlib import Path

import pytest
from sqlalchemy import NullPool, create_engine, make_url, text

from realmctl.settings import NAMES, Settings
from reconciler.model.errors import RealmctlError
from tests.support.server_files import CONF, SAVED_AS, write

ENV = Path("realmctl.env")
TOKENS = {"ALE_BRIDGE_TOKEN": "hunter-b-0123456789", "ALE_OPERATOR_TOKEN": "hunter-o-0123456789"}


def load(**environ):
    return Settings.load(None, environ)


def refusal(action):
    with pytest.raises(RealmctlError) as caught:
        action()
    assert "hunter" not in str(caught.value)
    return str(caught.value)


def test_the_environment_beats_the_file_which_beats_the_conf(tmp_path):
    soap = "SOAP.Enabled = 1\nSOAP.IP = 0.0.0.0\nAzerothAI.Token = from-conf"
    write(tmp_path / "etc/worldserver.conf", CONF + soap)
    file = write(
        tmp_path / "etc/my.env",
        "REALMCTL_WORLDSERVER_CONF=worldserver.conf\nREALMCTL_AUTH_DB=h;1;u;p;file\n"
        "REALMCTL_WORLD_DB=h;1;u;p;file",
    )
    settings = Settings.load(file, {"REALMCTL_WORLD_DB": "h;1;u;p;shell"})
    urls = (*settings.require_databases(), settings.world_db)
    names = [make_url(url).database for url in urls]
    assert names == ["file", "acore_characters", "acore_characters", "shell"]
    assert (settings.soap_url, settings.bridge_token) == ("http://127.0.0.1:7878", "from-conf")


def test_an_empty_variable_cancels_a_line():
    write(ENV, "REALMCTL_WORLDSERVER_CONF=gone.conf")
    assert "gone.conf" in refusal(load)
    assert load(REALMCTL_WORLDSERVER_CONF="").server is None


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=list(SAVED_AS))
def test_how_the_file_was_saved_changes_nothing(save):
    write(ENV, save("realmctl_listen = [::]:81\nexport REALMCTL_SOAP_PASSWORD=a${b}#c # why\n"))
    assert load() == Settings(
        listen_host="::", listen_port=81, url="http://[::1]:81", soap_password="a${b}#c"
    )


@pytest.mark.parametrize("password", ["p@s/s:w?r#d", "100%41", " a b ", "it's\\", ""])
def test_odd_passwords_and_sockets(password):
    url = make_url(load(REALMCTL_AUTH_DB=f".;/run/my sql.sock;u;{password};auth").auth_db)
    assert (url.drivername, url.password or "") == ("mysql+pymysql", password)
    assert url.query == {"unix_socket": "/run/my sql.sock"}


@pytest.mark.parametrize("password", ["p@s/s#1", "p%40s%2Fs%231"])
def test_a_url_works_with_or_without_escapes(password):
    url = make_url(load(REALMCTL_AUTH_DB=f"mysql://u:{password}@[::1]:3307/auth").auth_db)
    assert (url.password, url.host, url.port, url.database) == ("p@s/s#1", "::1", 3307, "auth")


def test_mysql_takes_a_password_outside_ascii_over_tls(mysql_url):
    user, password, server = f"u{uuid.uuid4().hex[:12]}", "pä$$/世界@%41", make_url(mysql_url)
    info = f"{server.host};{server.port or 3306};{user};{password};information_schema;ssl"
    with create_engine(mysql_url, poolclass=NullPool).connect() as root:
        root.execute(text(f"CREATE USER {user} IDENTIFIED BY :p REQUIRE SSL"), {"p": password})
        try:
            engine = create_engine(load(REALMCTL_AUTH_DB=info).auth_db, poolclass=NullPool)
            with engine.connect() as connection:
                assert connection.scalar(text("SELECT CURRENT_USER()")) == f"{user}@%"
                assert connection.connection.dbapi_connection._ssl_required
        finally:
            root.execute(text(f"DROP USER {user}"))


BAD_LINES = {
    "REALMCTL_CHARACTER_DB=hunter": "did you mean REALMCTL_CHARACTERS_DB?",
    "REALMCTL_BRIDGE_TOKEN=hunter": "did you mean ALE_BRIDGE_TOKEN?",
    "ALE_OPERATER_TOKEN=hunter": "did you mean ALE_OPERATOR_TOKEN?",
    "REALMCTL_AUTH_DB=h;3306;u;hunter": "not a database address",
    "REALMCTL_AUTH_DB=h;hunter;u;p;d": "no valid port",
    "REALMCTL_AUTH_DB=.;1;u;hunter;d": "named pipe",
    "REALMCTL_AUTH_DB=postgresql://u:hunter@h/d": "MySQL",
    "REALMCTL_AUTH_DB=mysql://u:hunter@h": "MySQL",
    "REALMCTL_LISTEN=3000": "HOST:PORT",
    "REALMCTL_ALLOW_REMOTE=maybe": "true or false",
    "REALMCTL_NOTIFY_URL=hunter": "HTTP URL",
    "REALMCTL_SOAP_PASSWORD='hunter": "close every quote",
    "REALMCTL_SOAP_PASSWORD:hunter": "not NAME=value",
    'REALMCTL_WORLDSERVER_CONF="C:\\azeroth\\bin"': "single quotes",
}


@pytest.mark.parametrize("line,fix", BAD_LINES.items())
def test_a_bad_line_gets_its_place_and_fix(line, fix):
    write(ENV, f"# settings\n\n{line}\n")
    message = refusal(load)
    assert fix in message and "realmctl.env:3" in message


def test_only_a_near_miss_in_the_environment_is_wrong():
    assert load(REALMCTL_TEST_MYSQL_URL="x", REALMCTL_PORT="1") == Settings()
    assert "did you mean REALMCTL_LISTEN?" in refusal(lambda: load(REALMCTL_LISTN="x"))


def test_missing_things_are_named():
    assert "typo.env" in refusal(lambda: Settings.load(Path("typo.env"), {}))
    assert "realmctl init" in refusal(load().require_databases)
    assert "ALE_OPERATOR_TOKEN are not set" in refusal(load().require_service)


@pytest.mark.parametrize(
    "change,cause",
    [
        ({"REALMCTL_VIEWER_TOKEN": TOKENS["ALE_OPERATOR_TOKEN"]}, "same as ALE_OPERATOR_TOKEN"),
        ({"REALMCTL_RESIDENT_TOKEN": "hunter"}, "shorter than 16"),
        ({"ALE_BRIDGE_TOKEN": "0000000000000007"}, "number"),
        ({"ALE_BRIDGE_TOKEN": "True"}, "boolean"),
        ({"ALE_OPERATOR_TOKEN": "CHANGE_ME_to_something"}, "placeholder"),
        ({"ALE_BRIDGE_TOKEN": 'hunter"0123456789'}, "double quotes"),
        ({"REALMCTL_LISTEN": "0.0.0.0:3000"}, "REALMCTL_ALLOW_REMOTE"),
    ],
)
def test_an_unsafe_service_is_refused(change, cause):
    assert cause in refusal(load(**TOKENS | change).require_service)


@pytest.mark.parametrize(
    "listen,remote", [("localhost:1", "no"), ("[::1]:1", ""), ("0.0.0.0:1", "True")]
)
def test_a_safe_service_starts(listen, remote):
    settings = load(**TOKENS, REALMCTL_LISTEN=listen, REALMCTL_ALLOW_REMOTE=remote)
    assert settings.require_service() == tuple(TOKENS.values())


def test_the_repr_holds_no_secret():
    environ = {name: "hunter" for name in NAMES if name.endswith(("TOKEN", "SECRET", "PASSWORD"))}
    environ |= {name: "h;1;u;hunter;d" for name in NAMES if name.endswith("_DB")}
    environ |= {name: "http://localhost/hunter" for name in NAMES if name.endswith("URL")}
    assert "hunter" not in repr(load(**environ))


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[3] / "docs/connecting.md").read_text("utf-8")
    assert [name for name in NAMES if f"`{name}`" not in manual] == []
