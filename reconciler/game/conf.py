"""The configuration that a worldserver runs with, and where each value comes from.

It follows the core's `Config.cpp`: `worldserver.conf`, then `modules/*.conf` over it, then the
`AC_*` environment variables over both.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from string import whitespace

from reconciler.game.textfile import read_text
from reconciler.model.errors import RealmctlError

DEFAULT_ORIGIN = "the server's default"
TRUE_WORDS = ("1", "y", "on", "yes", "true")
FALSE_WORDS = ("0", "n", "off", "no", "false")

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


def read_server_config(conf: Path | None, variables: Mapping[str, Option]) -> ServerConfig:
    """`conf` is None for a container that is configured by its variables alone."""
    files = (conf, *_module_files(conf.parent / "modules")) if conf else ()
    options: dict[str, Option] = {}
    warnings = []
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
    return ServerConfig(files, options, variables, tuple(warnings))


def _module_files(folder: Path) -> list[Path]:
    # The core reads only the files of the modules built into it. Each of those is installed as a
    # .conf.dist, so they go last here and win over a stray copy such as playerbots_old.conf.
    return sorted(folder.glob("*.conf"), key=lambda p: (p.with_suffix(".conf.dist").exists(), p))
