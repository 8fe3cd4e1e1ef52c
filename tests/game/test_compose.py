"""A compose project gives the variables, ports and mounts that `docker compose` would use."""

from pathlib import PurePosixPath

import pytest

from reconciler.game.compose import Compose, interpolate
from reconciler.model.errors import RealmctlError
from tests.support.server_files import COMPOSE, SAVED_AS, write

LOGIN = "AC_LOGIN_DATABASE_INFO"


def worldserver(folder, override=None, environ=None):
    base = write(folder / "docker-compose.yml", COMPOSE)
    if override:
        write(folder / "docker-compose.override.yml", f"services:\n  ac-worldserver:\n{override}")
    return Compose(base, environ or {}).worldserver()


def values(service):
    return {name: option.value for name, option in service.variables.items()}


@pytest.mark.parametrize(
    "text,want",
    [
        ("$A ${A} $NONE.", "a a ."),
        ("${EMPTY:-x}|${EMPTY-x}|${NONE-x}", "x||x"),
        ("${A:+x}|${EMPTY:+x}|${EMPTY+x}", "x||x"),
        ("${NONE:-${ALSO:-${A}}b}", "ab"),
        ("$$A {x} 5$", "$A {x} 5$"),
        ("${A:?say}", "a"),
    ],
)
def test_interpolation(text, want):
    assert interpolate(text, {"A": "a", "EMPTY": ""}, "f:1") == want


@pytest.mark.parametrize("text", ["${A", "${}", "${A:-x", "${NONE:?say}"])
def test_bad_interpolation_names_its_place(text):
    with pytest.raises(RealmctlError, match="f:1"):
        interpolate(text, {}, "f:1")


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=list(SAVED_AS))
def test_how_the_files_were_saved_changes_nothing(tmp_path, save):
    write(tmp_path / ".env", save("DOCKER_DB_ROOT_PASSWORD=hunter\n"))
    service = Compose(write(tmp_path / "compose.yaml", save(COMPOSE)), {}).worldserver()
    assert values(service)[LOGIN] == "ac-database;3306;root;hunter;auth"


def test_the_shell_beats_dotenv_where_single_quotes_are_literal(tmp_path):
    write(tmp_path / ".env", "DOCKER_DB_ROOT_PASSWORD='a$b'\nDOCKER_SOAP_EXTERNAL_PORT=1")
    service = worldserver(tmp_path, environ={"DOCKER_SOAP_EXTERNAL_PORT": "2"})
    assert ";a$b;" in values(service)[LOGIN]
    assert service.published(7878) == ("0.0.0.0", 2)


def test_environment_merges_over_the_base_and_the_env_file(tmp_path):
    write(tmp_path / "server.env", "AC_A=file\nAC_B=file")
    service = worldserver(tmp_path, "    environment: [AC_A=1, AC_C, AC_D]", {"AC_C": "shell"})
    assert [values(service).get(f"AC_{n}") for n in "ABCD"] == ["1", "file", "shell", None]
    assert LOGIN in service.variables
    assert service.variables["AC_A"].origin.endswith("docker-compose.override.yml:3")


def test_override_and_reset(tmp_path):
    service = worldserver(tmp_path, "    environment: !override {AC_A: 1}\n    ports: !reset []")
    assert (values(service), service.ports) == ({"AC_A": "1"}, {})
    service = worldserver(tmp_path, f"    environment:\n      {LOGIN}: !reset null")
    assert list(service.variables) == ["AC_CHARACTER_DATABASE_INFO"]


def test_merge_keys_apply_and_a_cycle_ends(tmp_path):
    service = worldserver(
        tmp_path, "    x: &x {AC_A: 1, AC_B: 1, <<: *x}\n    environment: {<<: [*x], AC_B: 2}"
    )
    assert (values(service)["AC_A"], values(service)["AC_B"]) == ("1", "2")


@pytest.mark.parametrize(
    "port,want",
    [
        ("127.0.0.1:17878:7878", ("127.0.0.1", 17878)),
        ('"[::1]:1:7878/tcp"', ("::1", 1)),
        ("100-102:7877-7879", ("0.0.0.0", 101)),
        ("{target: 7878, published: '5'}", ("0.0.0.0", 5)),
        ("7878", None),
        ("1:7878/udp", None),
    ],
)
def test_ports(tmp_path, port, want):
    assert worldserver(tmp_path, f"    ports: !override [{port}]").published(7878) == want


def test_only_folders_of_the_host_are_mounts(tmp_path):
    service = worldserver(tmp_path, "    volumes: [{type: bind, source: lua, target: /lua}]")
    assert service.host_path(PurePosixPath("/lua/a")) == tmp_path / "lua/a"
    assert service.host_path(PurePosixPath("/azerothcore/env/dist/data")) is None


def test_naming_the_override_reads_the_base_too(tmp_path):
    worldserver(tmp_path, "    environment: {AC_A: 1}")
    service = Compose(tmp_path / "docker-compose.override.yml", {}).worldserver()
    assert {LOGIN, "AC_A"} <= service.variables.keys()


@pytest.mark.parametrize(
    "text,cause",
    [("a: 'hunter", "not valid YAML"), ("- " * 5000, "not valid YAML"), ("", "no worldserver")],
    ids=["unclosed", "deep", "empty"],
)
def test_a_bad_file_is_named_but_not_quoted(tmp_path, text, cause):
    with pytest.raises(RealmctlError, match=cause) as caught:
        Compose(write(tmp_path / "compose.yml", text), {}).worldserver()
    assert "hunter" not in str(caught.value)
