"""What `realmctl init` writes, and what the server still needs. Nothing is ever overwritten."""

import os
import re
import secrets
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from realmctl.setup.addresses import DEFAULT_HOST, DEFAULT_PORT
from realmctl.setup.discover import compose_file_of
from realmctl.setup.first_request import crash_warning
from realmctl.setup.server import DATABASE_KEYS, DOCKER_HOST, Server
from realmctl.setup.starter import SCHEMA_PATH, Starter, translate
from realmctl.setup.tokens import token_fault
from reconciler.game.textfile import read_text
from reconciler.model.errors import RealmctlError
from reconciler.render.adoption import EMPTY_QUEUES
from reconciler.shipped import shipped


@dataclass(frozen=True, slots=True)
class Initialised:
    server: Server
    starter: Starter
    #: Each setting that was taken from the server, and where it stands there.
    origins: Mapping[str, str]
    #: The .conf keys to set on the server. One of the values is the bridge's token.
    server_needs: Mapping[str, str]
    written: tuple[Path, ...]
    wrote_realm: bool
    warnings: tuple[str, ...]
    #: What to know before going on, though nothing in the server's files is wrong.
    notes: tuple[str, ...] = ()


def initialise(
    server: Server, env_file: Path, realm: Path, platform: str = sys.platform
) -> Initialised:
    if os.path.lexists(env_file):
        raise RealmctlError(
            f"{env_file} already exists, and init never overwrites",
            "check it with `realmctl doctor`, or move it away to start again",
        )
    supplied = {
        name: option
        for name in (*DATABASE_KEYS, "REALMCTL_SOAP_URL", "ALE_BRIDGE_TOKEN")
        if (option := server.supply(name))
    }
    for name in ("REALMCTL_AUTH_DB", "REALMCTL_CHARACTERS_DB"):
        if name not in supplied:
            raise RealmctlError(
                f"the server's configuration has no {DATABASE_KEYS[name]}",
                "name worldserver.conf itself with --conf; under Docker, use --compose",
            )
    # A token that the server already has is kept, so that it needs no change.
    if "ALE_BRIDGE_TOKEN" in supplied and token_fault(supplied["ALE_BRIDGE_TOKEN"].value):
        del supplied["ALE_BRIDGE_TOKEN"]

    # Docker Desktop forwards host.docker.internal to loopback. On Linux it is a bridge's address.
    exposed = server.has_own_network and platform not in ("win32", "darwin")
    values = {name: option.value for name, option in supplied.items()}
    values.setdefault("ALE_BRIDGE_TOKEN", _new_token())
    values["ALE_OPERATOR_TOKEN"] = _new_token()
    values["REALMCTL_VIEWER_TOKEN"] = _new_token()
    values["REALMCTL_VIEWER_WHISPERS"] = "false"
    values["REALMCTL_LISTEN"] = f"{'0.0.0.0' if exposed else DEFAULT_HOST}:{DEFAULT_PORT}"
    if exposed:
        values["REALMCTL_ALLOW_REMOTE"] = "true"
    if server.config.files:
        values["REALMCTL_WORLDSERVER_CONF"] = _absolute(server.config.files[0])
    if server.compose:
        values["REALMCTL_COMPOSE_FILE"] = _absolute(server.compose.files[0])
    if server.container:
        values["REALMCTL_COMPOSE_SERVICE"] = server.container.name

    starter = translate(server.config, seed=secrets.randbelow(1_000_000))
    has_realm = realm.is_file() or any(p.suffix in (".yaml", ".yml") for p in realm.rglob("*"))
    try:
        written = _ignore_in_git(env_file)
        if not has_realm:
            written += _write_realm(realm, starter)
        # Last, so that a failure before it leaves init free to run again.
        written.append(_create(env_file, _env_text(values), mode=0o600))
    except OSError as error:
        raise RealmctlError(
            f"cannot write {error.filename}: {error.strerror}",
            "run init in a folder that this user may write to",
        ) from None
    return Initialised(
        server=server,
        starter=starter,
        origins={name: option.origin for name, option in supplied.items()},
        server_needs=_server_needs(server, values["ALE_BRIDGE_TOKEN"]),
        written=tuple(written),
        wrote_realm=not has_realm,
        warnings=tuple(_warnings(server, exposed)),
        notes=tuple(_notes(server)),
    )


def _absolute(file: Path) -> str:
    # A linked file keeps its own folder, since the files beside it are read too.
    return str(file.parent.resolve() / file.name)


def _new_token() -> str:
    # The letters in front keep ALE from ever reading it as a number.
    return f"rc{secrets.token_hex(20)}"


def _server_needs(server: Server, token: str) -> dict[str, str]:
    host = DOCKER_HOST if server.has_own_network else DEFAULT_HOST
    wanted = {"AzerothAI.Url": f"http://{host}:{DEFAULT_PORT}", "AzerothAI.Token": token}
    needs = {key: value for key, value in wanted.items() if server.config.text(key) != value}
    if not server.config.flag("ALE.Enabled", True):
        needs["ALE.Enabled"] = "1"
    if server.auto_reloads:
        needs["ALE.AutoReload"] = "0"
    return needs


def _warnings(server: Server, exposed: bool) -> list[str]:
    config, playerbots = server.config, server.playerbots
    warnings = server.ignored
    if exposed:
        warnings.append(
            f"realmctl will listen on every interface, so that the container can reach it; let "
            f"only Docker's networks through your firewall on port {DEFAULT_PORT}"
        )
    if not playerbots.flag("Enabled", True):
        origin = config.origin(playerbots.key("Enabled"))
        warnings.append(f"no bot can log in: Playerbots is off ({origin})")
    if config.files and not server.compose and (compose := compose_file_of(config.files[0])):
        warnings.append(
            f"if this server runs in Docker, its real settings are in {compose}; delete the "
            "env file and run init again with --compose"
        )
    return warnings


def _notes(server: Server) -> list[str]:
    playerbots = server.playerbots
    queues = EMPTY_QUEUES if playerbots.is_present else None
    return [note for note in (playerbots.absence(), queues, crash_warning(server)) if note]


def _env_text(values: Mapping[str, str]) -> str:
    lines = ["# realmctl's settings. This file holds secrets: keep it out of git."]
    lines += [f"{name}={_quoted(value)}" for name, value in values.items()]
    lines += ["", "# With a game account of GM level 3, `realmctl gm` can show a command's output."]
    if "REALMCTL_SOAP_URL" not in values:
        lines.append("# REALMCTL_SOAP_URL=http://127.0.0.1:7878")
    lines += ["# REALMCTL_SOAP_USER=", "# REALMCTL_SOAP_PASSWORD=", ""]
    return "\n".join(lines)


def _quoted(value: str) -> str:
    if re.fullmatch(r"[\w@%+:/.,=-]*", value):
        return value
    # Only a backslash that would read as an escape is doubled, so Windows paths stay readable.
    return "'" + re.sub(r"'|\\(?=[\\']|$)", r"\\\g<0>", value) + "'"


def _write_realm(realm: Path, starter: Starter) -> list[Path]:
    schema = realm / SCHEMA_PATH
    written = []
    if not schema.exists():
        written.append(_create(schema, (shipped("schemas") / schema.name).read_text("utf-8")))
    return [_create(realm / "realm.yaml", starter.yaml), *written]


def _ignore_in_git(env_file: Path) -> list[Path]:
    folder = env_file.parent
    # In a checkout of the core, a changed .gitignore would get in the way of `git pull`.
    is_core = (folder / "acore.json").exists() and (folder / ".git").is_dir()
    path = folder / (".git/info/exclude" if is_core else ".gitignore")
    text = read_text(path) if path.exists() else ""
    if {env_file.name, f"/{env_file.name}"} & set(text.splitlines()):
        return []
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8", newline="") as file:
        file.write(("\n" if text and not text.endswith("\n") else "") + f"{env_file.name}\n")
    return [path]


def _create(path: Path, text: str, mode: int = 0o666) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(
        path,
        "x",
        encoding="utf-8",
        newline="",
        opener=lambda name, flags: os.open(name, flags, mode),
    ) as file:
        file.write(text)
    return path
