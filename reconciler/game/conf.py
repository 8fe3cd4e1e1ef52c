"""The configuration that a worldserver runs with, and where each value comes from.

It follows the core's `Config.cpp`: `worldserver.conf`, then the .conf files of the modules that are
built in, then the `AC_*` environment variables over both.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from string import whitespace

from reconciler.game.textfile import read_text
from reconciler.model.errors import RealmctlError

DEFAULT_ORIGIN = "the server's default"
TRUE_WORDS = ("1", "y", "on", "yes", "true")
FALSE_WORDS = ("0", "n", "off", "no", "false")
PLAYERBOTS_CONF = "playerbots.conf"

#: The file that holds each kind of key. These count without a .conf.dist, which people rename.
_HOMES = {"AiPlayerbot.": PLAYERBOTS_CONF, "Playerbots": PLAYERBOTS_CONF, "ALE.": "mod_ale.conf"}
_MODULE_NAME = re.compile(r"playerbots|mod.ale", re.IGNORECASE)
_WORD_BREAK = re.compile(
    r"(?<=[^A-Z .-])(?=[A-Z]) | (?<=[^0-9 .-])(?=[0-9]) | (?<=[0-9])(?=[^0-9]) | [ .-]", re.VERBOSE
)


@dataclass(frozen=True, slots=True)
class Option:
    """A value, and its place in words that an operator can follow. Values can be passwords."""

    value: str = field(repr=False)
    origin: str


@dataclass(frozen=True, slots=True)
class ServerConfig:
    """Like the core, the typed readers give the default for a value that they can't read."""

    files: tuple[Path, ...] = ()
    options: Mapping[str, Option] = field(default_factory=dict)
    variables: Mapping[str, Option] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    #: The .conf.dist of each module that is built in, by the name of the file that the core reads.
    templates: Mapping[str, Path] = field(default_factory=dict)

    def get(self, key: str) -> Option | None:
        return self.variables.get(variable_name(key)) or self.options.get(key)

    def origin(self, key: str) -> str:
        option = self.get(key)
        return option.origin if option else DEFAULT_ORIGIN

    def text(self, key: str, default: str = "") -> str:
        option = self.get(key)
        return option.value if option else default

    def flag(self, key: str, default: bool) -> bool:
        word = self.text(key).lower()
        return word in TRUE_WORDS if word in TRUE_WORDS + FALSE_WORDS else default

    def integer(self, key: str, default: int) -> int:
        text = self.text(key)
        return int(text) if re.fullmatch(r"-?[0-9]{1,10}", text) else default


def variable_name(key: str) -> str:
    """The environment variable that overrides a key: `SOAP.IP` gives `AC_SOAP_IP`."""
    return "AC_" + _WORD_BREAK.sub("_", key).upper()


def parse_conf(text: str, source: str) -> dict[str, Option]:
    options: dict[str, Option] = {}
    # Not splitlines() or a bare strip(): the core knows only LF and ASCII white space.
    for number, line in enumerate(text.split("\n"), start=1):
        key, equals, value = line.strip(whitespace).partition("=")
        if equals and not key.startswith(("#", "[")):
            option = Option(value.strip(whitespace).replace('"', ""), f"{source}:{number}")
            options.setdefault(key.strip(whitespace), option)
    return options


def read_server_config(
    conf: Path | None, variables: Mapping[str, Option], sources: Path | None = None
) -> ServerConfig:
    """`conf` is None for a container that is configured by its variables alone.

    `sources` is the `modules` folder of the source tree. Its templates win, since a container
    never replaces those that it has once copied beside the .conf files.
    """
    installed = conf.parent.glob("modules/*.conf.dist") if conf else ()
    built = sources.glob("*/conf/*.conf.dist") if sources else ()
    templates = {path.stem: path for path in (*installed, *built)}
    files = (conf, *_module_files(conf, templates)) if conf else ()
    options: dict[str, Option] = {}
    warnings = list(_strays(files))
    for path in files:
        found = parse_conf(read_text(path), str(path))
        if path == conf and not found:
            raise RealmctlError(f"{path} holds no settings", "name the server's worldserver.conf")
        options |= found
        warnings += [
            f"the server ignores {key} at {option.origin}, because the file starts with a byte "
            "order mark; put a comment line above it"
            for key, option in found.items()
            if option.origin == f"{path}:1" and path.read_bytes().startswith(b"\xef\xbb\xbf")
        ]
    return ServerConfig(files, options, variables, tuple(warnings), templates)


def _module_files(conf: Path, templates: Mapping[str, Path]) -> list[Path]:
    paths = (conf.parent / "modules" / name for name in sorted({*templates, *_HOMES.values()}))
    return [path for path in paths if path.is_file()]


def _strays(files: tuple[Path, ...]) -> Iterator[str]:
    """Files that the core never loads, and that hold settings which matter to realmctl."""
    if not files:
        return
    conf, modules = files[0], files[0].with_name("modules")
    homes = {start: modules / name for start, name in _HOMES.items()} | {"AzerothAI.": conf}
    beside = (path for path in conf.parent.glob("*.conf") if _MODULE_NAME.search(path.name))
    for path in sorted((*beside, *modules.glob("*.conf"))):
        with suppress(RealmctlError, OSError):
            if any(map(path.samefile, files)):
                continue
            keys = parse_conf(read_text(path), str(path))
            wanted = (home for start, home in homes.items() for k in keys if k.startswith(start))
            if home := next(wanted, None):
                yield f"the server ignores {path}; its settings belong in {home}"
