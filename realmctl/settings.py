"""realmctl's own settings: the environment, over the env file, over the server's configuration."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

from realmctl.setup.addresses import (
    DEFAULT_HOST,
    DEFAULT_PORT,
    database_url,
    http_url,
    is_loopback,
    local_url,
    parse_listen,
    service_url,
)
from realmctl.setup.server import DATABASE_KEYS, Server
from realmctl.setup.tokens import token_fault
from reconciler.game.conf import FALSE_WORDS, TRUE_WORDS, Option
from reconciler.game.textfile import read_assignments
from reconciler.model.errors import RealmctlError

T = TypeVar("T")

DEFAULT_ENV_FILE = Path("realmctl.env")

_PATHS = ("REALMCTL_WORLDSERVER_CONF", "REALMCTL_COMPOSE_FILE")
NAMES = (
    *DATABASE_KEYS,
    "REALMCTL_STORE_DB",
    *_PATHS,
    "REALMCTL_COMPOSE_SERVICE",
    "REALMCTL_SOAP_URL",
    "REALMCTL_SOAP_USER",
    "REALMCTL_SOAP_PASSWORD",
    "REALMCTL_LISTEN",
    "REALMCTL_ALLOW_REMOTE",
    "REALMCTL_URL",
    "ALE_BRIDGE_TOKEN",
    "ALE_OPERATOR_TOKEN",
    "REALMCTL_VIEWER_TOKEN",
    "REALMCTL_VIEWER_WHISPERS",
    "REALMCTL_RESIDENT_TOKEN",
    "REALMCTL_WEBHOOK_SECRET",
    "REALMCTL_NOTIFY_URL",
    "ALE_RAW_EXEC_ENABLED",
    "LLM_URL",
    "LLM_API_KEY",
)
_NEW_TOKEN = 'make one with: python -c "import secrets; print(secrets.token_urlsafe(32))"'


@dataclass(frozen=True, slots=True)
class Settings:
    """What is not set is None. Anything that can hold a secret is left out of the repr."""

    auth_db: str | None = field(default=None, repr=False)
    characters_db: str | None = field(default=None, repr=False)
    world_db: str | None = field(default=None, repr=False)
    playerbots_db: str | None = field(default=None, repr=False)
    store_db: str | None = field(default=None, repr=False)
    soap_url: str | None = field(default=None, repr=False)
    soap_user: str | None = None
    soap_password: str | None = field(default=None, repr=False)
    listen_host: str = DEFAULT_HOST
    listen_port: int = DEFAULT_PORT
    allow_remote: bool = False
    url: str = field(default=local_url(DEFAULT_HOST, DEFAULT_PORT), repr=False)
    bridge_token: str | None = field(default=None, repr=False)
    operator_token: str | None = field(default=None, repr=False)
    viewer_token: str | None = field(default=None, repr=False)
    resident_token: str | None = field(default=None, repr=False)
    webhook_secret: str | None = field(default=None, repr=False)
    notify_url: str | None = field(default=None, repr=False)
    raw_exec_enabled: bool = False
    llm_url: str | None = field(default=None, repr=False)
    worldserver_conf: Path | None = None
    compose_file: Path | None = None
    server: Server | None = field(default=None, repr=False, compare=False)
    origins: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    llm_api_key: str | None = field(default=None, repr=False)
    viewer_whispers: bool = True

    @classmethod
    def load(cls, env_file: Path | None, environ: Mapping[str, str]) -> "Settings":
        """`env_file` must exist if it is given; with None, `./realmctl.env` is used if present."""
        if env_file is None and DEFAULT_ENV_FILE.exists():
            env_file = DEFAULT_ENV_FILE
        written = (_from_file(env_file) if env_file else {}) | _from_environment(environ)
        # An empty value is unset, which lets the environment cancel a line of the file.
        values = {name: option for name, option in written.items() if option.value}

        def text(name: str) -> str | None:
            return values[name].value if name in values else None

        conf, compose = (Path(values[name].value) if name in values else None for name in _PATHS)
        service = text("REALMCTL_COMPOSE_SERVICE")
        server = Server.read(conf, compose, environ, service) if conf or compose else None
        for name in NAMES:
            if server and name not in values and (supplied := server.supply(name)):
                values[name] = supplied

        def read(name: str, parse: Callable[[str, str], T]) -> T | None:
            option = values.get(name)
            return parse(option.value, f"{name} ({option.origin})") if option else None

        characters_db = read("REALMCTL_CHARACTERS_DB", database_url)
        host, port = read("REALMCTL_LISTEN", parse_listen) or (DEFAULT_HOST, DEFAULT_PORT)
        return cls(
            auth_db=read("REALMCTL_AUTH_DB", database_url),
            characters_db=characters_db,
            world_db=read("REALMCTL_WORLD_DB", database_url),
            playerbots_db=read("REALMCTL_PLAYERBOTS_DB", database_url),
            store_db=read("REALMCTL_STORE_DB", database_url) or characters_db,
            soap_url=read("REALMCTL_SOAP_URL", service_url),
            soap_user=text("REALMCTL_SOAP_USER"),
            soap_password=text("REALMCTL_SOAP_PASSWORD"),
            listen_host=host,
            listen_port=port,
            allow_remote=bool(read("REALMCTL_ALLOW_REMOTE", _flag)),
            url=read("REALMCTL_URL", _root_url) or local_url(host, port),
            bridge_token=text("ALE_BRIDGE_TOKEN"),
            operator_token=text("ALE_OPERATOR_TOKEN"),
            viewer_token=text("REALMCTL_VIEWER_TOKEN"),
            resident_token=text("REALMCTL_RESIDENT_TOKEN"),
            webhook_secret=text("REALMCTL_WEBHOOK_SECRET"),
            notify_url=read("REALMCTL_NOTIFY_URL", http_url),
            raw_exec_enabled=bool(read("ALE_RAW_EXEC_ENABLED", _flag)),
            llm_url=read("LLM_URL", _root_url),
            llm_api_key=text("LLM_API_KEY"),
            viewer_whispers=read("REALMCTL_VIEWER_WHISPERS", _flag) is not False,
            worldserver_conf=conf,
            compose_file=compose,
            server=server,
            origins={name: option.origin for name, option in values.items()},
        )

    def require_databases(self) -> tuple[str, str, str]:
        """The URLs of the auth, characters and store databases."""
        if not (self.auth_db and self.characters_db):
            raise _not_set(
                {"REALMCTL_AUTH_DB": self.auth_db, "REALMCTL_CHARACTERS_DB": self.characters_db},
                "run `realmctl init` in the server's folder, or name an env file with "
                "`realmctl --env-file FILE COMMAND`",
            )
        return self.auth_db, self.characters_db, self.store_db or self.characters_db

    def require_service(self) -> tuple[str, str]:
        """The bridge and operator tokens, once it is safe to listen."""
        required = {
            "ALE_BRIDGE_TOKEN": self.bridge_token,
            "ALE_OPERATOR_TOKEN": self.operator_token,
        }
        if not (self.bridge_token and self.operator_token):
            raise _not_set(required, f"`realmctl init` writes both tokens; or {_NEW_TOKEN}")
        tokens = required | {
            "REALMCTL_VIEWER_TOKEN": self.viewer_token,
            "REALMCTL_RESIDENT_TOKEN": self.resident_token,
            "REALMCTL_WEBHOOK_SECRET": self.webhook_secret,
        }
        faults = []
        first_use: dict[str, str] = {}
        for name, token in tokens.items():
            if token and (fault := token_fault(token)):
                faults.append(f"{name} {fault}")
            elif token and first_use.setdefault(token, name) != name:
                faults.append(f"{name} is the same as {first_use[token]}; they must differ")
        if faults:
            raise RealmctlError("\n".join(faults), _NEW_TOKEN)
        if not (self.allow_remote or is_loopback(self.listen_host)):
            raise RealmctlError(
                f"REALMCTL_LISTEN is {self.listen_host}, which other machines may reach",
                "listen on 127.0.0.1, or set REALMCTL_ALLOW_REMOTE=true and guard the port with a "
                "firewall or a TLS proxy",
            )
        return self.bridge_token, self.operator_token


def _from_file(path: Path) -> dict[str, Option]:
    values = {}
    for line, written_name, value, _ in read_assignments(path):
        name, origin = written_name.upper(), f"{path}:{line}"
        if name not in NAMES:
            if name.startswith("REALMCTL_") or _nearest(name):
                raise _unknown(name, origin)
            continue
        if "\ufffd" in value:
            raise RealmctlError(f"{origin}: {name} is not UTF-8", "save the file as UTF-8")
        if re.search(r"[\x00-\x1f]", value):
            raise RealmctlError(
                f"{origin}: {name} holds a line break or another control character",
                "put it in single quotes: in double quotes a backslash starts an escape",
            )
        if name in _PATHS and value:
            value = str(path.parent / Path(value).expanduser())
        values[name] = Option(value, origin)
    return values


def _from_environment(environ: Mapping[str, str]) -> dict[str, Option]:
    # Other tools put names here too (Kubernetes adds REALMCTL_PORT), so only a near miss is wrong.
    for name in environ:
        if name.startswith("REALMCTL_") and name not in NAMES and _nearest(name):
            raise _unknown(name, "the environment")
        if name in NAMES and name not in _PATHS and re.search("[\udc80-\udcff]", environ[name]):
            raise RealmctlError(f"the environment: {name} is not UTF-8", "set it as UTF-8")
    return {n: Option(environ[n].strip("\r\n"), "the environment") for n in NAMES if n in environ}


def _nearest(name: str) -> str | None:
    if name.startswith("REALMCTL_"):
        # The shared prefix would make every name look close.
        stems = {known.removeprefix("REALMCTL_"): known for known in NAMES}
        close = get_close_matches(name.removeprefix("REALMCTL_"), stems, n=1, cutoff=0.78)
        return stems[close[0]] if close else None
    return next(iter(get_close_matches(name, NAMES, n=1, cutoff=0.9)), None)


def _unknown(name: str, origin: str) -> RealmctlError:
    nearest = _nearest(name)
    hint = f"did you mean {nearest}?" if nearest else f"the settings are {', '.join(NAMES)}"
    return RealmctlError(f"{origin}: unknown setting {name}", hint)


def _not_set(values: Mapping[str, str | None], hint: str) -> RealmctlError:
    missing = [name for name, value in values.items() if not value]
    return RealmctlError(f"{' and '.join(missing)} {'are' if missing[1:] else 'is'} not set", hint)


def _flag(text: str, what: str) -> bool:
    word = text.strip().lower()
    if word not in TRUE_WORDS + FALSE_WORDS:
        raise RealmctlError(f"{what} is neither true nor false", "write true or false")
    return word in TRUE_WORDS


def _root_url(text: str, what: str) -> str:
    return service_url(text, what).rstrip("/")
