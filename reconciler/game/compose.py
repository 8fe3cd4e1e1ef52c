"""Reads what realmctl needs from a Docker Compose project: variables, ports and mounts.

Like `docker compose`, it merges the override file over the base file, and fills in `${...}` from
the shell and from `.env`. It works on YAML nodes, since they keep their line and their tag.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ruamel.yaml import YAML, MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.error import YAMLError

from reconciler.game.conf import Option
from reconciler.game.textfile import read_assignments, read_text
from reconciler.model.errors import RealmctlError

BASE_NAMES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
CONF_FOLDER = PurePosixPath("/azerothcore/env/dist/etc")

_NULL = "tag:yaml.org,2002:null"
_CHECK = "`docker compose config` says what is wrong with it"
_REFERENCE = re.compile(r"\$(?:\$|([A-Za-z_]\w*)|\{(\w*)(\}|:?[-+?])?)|\}", re.ASCII)
_PORT = re.compile(r"(?:(.*):)?([0-9-]*):([0-9-]+)(?:/tcp)?")
_VOLUME = re.compile(r"((?:[A-Za-z]:[\\/])?[^:]+):(/[^:]*)(?::.*)?")


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    on_host_network: bool
    variables: Mapping[str, Option]
    ports: Mapping[int, tuple[str, int]]
    mounts: Mapping[PurePosixPath, Path]
    has_profile: bool = False

    @property
    def up(self) -> str:
        """The command that starts it anew. One under `profiles` starts only when it is named."""
        return "docker compose up -d" + f" {self.name}" * self.has_profile

    def published(self, port: int) -> tuple[str, int] | None:
        """The address on this machine that leads to one of the container's ports."""
        return ("127.0.0.1", port) if self.on_host_network else self.ports.get(port)

    def host_path(self, inside: PurePosixPath) -> Path | None:
        for target in (inside, *inside.parents):
            if target in self.mounts:
                return self.mounts[target] / inside.relative_to(target)
        return None


class Compose:
    """Services are read on demand, so that a fault in one that we don't need stops nothing."""

    def __init__(self, path: Path, environ: Mapping[str, str]) -> None:
        self.files = _project_files(path)
        self._folder = path.parent
        self._scope = dict(environ)
        if (dotenv := self._folder / ".env").is_file():
            self._scope = {n: o.value for n, o in self._env_file(dotenv).items()} | self._scope
        self._layers: dict[str, list[_Layer]] = {}
        for file in self.files:
            for name, node in _entries(_entries(_parse(file)).get("services")).items():
                self._layers.setdefault(name, []).append(_Layer(file, _entries(node)))

    @property
    def override_file(self) -> Path:
        """The file for the operator's own changes. It may not exist yet."""
        base = self.files[0]
        if len(self.files) == 1 and base.name in BASE_NAMES:
            return base.with_suffix(f".override{base.suffix}")
        return self.files[-1]

    def worldservers(self) -> list[str]:
        """The services that are called so, or whose image or build target is."""

        def words(name: str) -> Iterator[object]:
            yield name
            for layer in self._layers[name]:
                target = _entries(layer.keys.get("build")).get("target")
                nodes = (layer.keys.get("image"), layer.keys.get("container_name"), target)
                yield from (node.value for node in nodes if isinstance(node, ScalarNode))

        return [n for n in self._layers if any("worldserver" in str(w).lower() for w in words(n))]

    def mounting(self, file: Path) -> list[str]:
        """The worldservers that mount a file most closely: a whole checkout counts for less, and
        for nothing where another folder is mounted over the configuration."""
        depths: dict[str, int] = {}
        for name in self.worldservers():
            with suppress(RealmctlError):
                mounts = dict(self._mounts(name))
                covered = CONF_FOLDER.parents if CONF_FOLDER in mounts else ()
                sources = [path.resolve() for at, path in mounts.items() if at not in covered]
                if around := [len(s.parts) for s in sources if file.resolve().is_relative_to(s)]:
                    depths[name] = max(around)
        return [name for name, depth in depths.items() if depth == max(depths.values())]

    def worldserver(self, name: str | None = None, conf: Path | None = None) -> Service:
        """The service of that name, or else the one that mounts `conf`, or else the usual one."""
        every = self.worldservers()
        if name is None:
            named = [each for each in every if "worldserver" in each.lower()]
            usual = [each for each in every if each == "ac-worldserver"]
            choices = (self.mounting(conf) if conf else [], usual, named, every)
            name = next((names[0] for names in choices if len(names) == 1), None)
        elif name not in self._layers:
            raise self.which(f"{self.files[0]} has no service {name}")
        if name is None:
            raise self.which(f"{self.files[0]} has {len(every) or 'no'} worldserver services")
        return self._service(name)

    def which(self, doubt: str) -> RealmctlError:
        """Asks the operator which service is meant."""
        if not (names := self.worldservers() or list(self._layers)):
            return RealmctlError(doubt, "name the compose file that defines the worldserver")
        return RealmctlError(
            doubt,
            f"choose among {', '.join(names)}: with `realmctl init --service NAME`, or after "
            "that with REALMCTL_COMPOSE_SERVICE",
        )

    def find(self, host: str) -> Service | None:
        """The service that another container reaches under this host name."""
        for name in self._layers:
            if host in (name, self._scalar(name, "container_name")):
                return self._service(name)
        return None

    def _service(self, name: str) -> Service:
        return Service(
            name=name,
            on_host_network=self._scalar(name, "network_mode") == "host",
            variables=self._variables(name),
            ports=dict(self._ports(name)),
            mounts=dict(self._mounts(name)),
            has_profile=any(self._items(name, "profiles")),
        )

    def _nodes(self, service: str, key: str) -> list[tuple[Path, Node]]:
        """What each file says of a key, from the last `!override` or `!reset` on."""
        nodes: list[tuple[Path, Node]] = []
        for layer in self._layers[service]:
            if (node := layer.keys.get(key)) is None or node.tag == _NULL:
                continue
            if node.tag in ("!override", "!reset"):
                nodes.clear()
            if node.tag != "!reset":
                nodes.append((layer.file, node))
        return nodes

    def _items(self, service: str, key: str) -> Iterator[tuple[Path, Node]]:
        for file, node in self._nodes(service, key):
            for item in node.value if isinstance(node, SequenceNode) else [node]:
                yield file, item

    def _scalar(self, service: str, key: str) -> str:
        nodes = self._nodes(service, key)
        return self._text(*nodes[-1]) if nodes else ""

    def _text(self, file: Path, node: Node | None) -> str:
        if node is None:
            return ""
        if not isinstance(node, ScalarNode):
            raise RealmctlError(f"{_place(file, node)}: expected a single value", _CHECK)
        return interpolate(node.value, self._scope, _place(file, node))

    def _variables(self, service: str) -> dict[str, Option]:
        from_files: dict[str, Option] = {}
        for file, item in self._items(service, "env_file"):
            path = self._folder / self._text(file, _entries(item).get("path", item))
            if path.is_file():
                from_files |= self._env_file(path)

        written: dict[str, Option] = {}
        for file, item in self._items(service, "environment"):
            for name, value, node in self._assignments(file, item):
                # A bare name passes the shell's value on.
                value = self._scope.get(name) if value is None else value
                if value is None or node.tag == "!reset":
                    written.pop(name, None)
                else:
                    written[name] = Option(value, f"{name} at {_place(file, node)}")
        return from_files | written

    def _assignments(self, file: Path, item: Node) -> Iterator[tuple[str, str | None, Node]]:
        if isinstance(item, MappingNode):
            for name, node in _entries(item).items():
                yield name, None if node.tag == _NULL else self._text(file, node), node
        else:
            name, equals, value = self._text(file, item).partition("=")
            yield name, value if equals else None, item

    def _env_file(self, path: Path) -> dict[str, Option]:
        values: dict[str, Option] = {}
        scope = dict(self._scope)
        for line, name, value, literal in read_assignments(path):
            text = value if literal else interpolate(value, scope, f"{path}:{line}")
            values[name] = Option(text, f"{name} at {path}:{line}")
            scope[name] = self._scope.get(name, text)
        return values

    def _ports(self, service: str) -> Iterator[tuple[int, tuple[str, int]]]:
        for file, item in self._items(service, "ports"):
            if keys := _entries(item):
                parts = (self._text(file, keys.get(k)) for k in ("host_ip", "published", "target"))
                text = ":".join(parts) + "/" + (self._text(file, keys.get("protocol")) or "tcp")
            else:
                text = self._text(file, item)
            # Without a host port, Docker picks another at each start, which is of no use to us.
            if match := _PORT.fullmatch(text):
                host = (match[1] or "0.0.0.0").strip("[]")
                for outer, inner in zip(_span(match[2]), _span(match[3]), strict=False):
                    yield inner, (host, outer)

    def _mounts(self, service: str) -> Iterator[tuple[PurePosixPath, Path]]:
        for file, item in self._items(service, "volumes"):
            if keys := _entries(item):
                source, target, kind = (
                    self._text(file, keys.get(key)) for key in ("source", "target", "type")
                )
                is_folder = kind == "bind"
            elif match := _VOLUME.fullmatch(self._text(file, item)):
                source, target = match.groups()
                is_folder = not re.fullmatch(r"\w[\w.-]*", source)
            else:
                continue
            if is_folder:
                yield PurePosixPath(target), self._folder / Path(source).expanduser()


@dataclass(frozen=True, slots=True)
class _Layer:
    file: Path
    keys: Mapping[str, Node]


@dataclass(slots=True)
class _Open:
    """A `${NAME:-...` that waits for its brace."""

    name: str
    operator: str
    text: str = ""


def interpolate(text: str, scope: Mapping[str, str], place: str) -> str:
    """Fills in `$NAME`, `${NAME}` and the `-`, `+` and `?` forms, with or without a colon."""
    malformed = RealmctlError(f"{place}: a ${{...}} is malformed", "write $$ for a dollar sign")
    stack = [_Open("", "")]
    done = 0
    for match in _REFERENCE.finditer(text):
        stack[-1].text += text[done : match.start()]
        done = match.end()
        bare, name, operator = match.groups("")
        if match[0].startswith("${") and not (name and operator):
            raise malformed
        if bare or operator == "}":
            stack[-1].text += scope.get(bare or name, "")
        elif operator:
            stack.append(_Open(name, operator))
        elif match[0] == "}" and len(stack) > 1:
            closed = stack.pop()
            stack[-1].text += _choose(closed, scope, place)
        else:
            stack[-1].text += match[0][0]
    if len(stack) > 1:
        raise malformed
    return stack[0].text + text[done:]


def _choose(reference: _Open, scope: Mapping[str, str], place: str) -> str:
    value = scope.get(reference.name)
    is_set = bool(value) if reference.operator.startswith(":") else value is not None
    if reference.operator.endswith("+"):
        return reference.text if is_set else ""
    if reference.operator.endswith("?") and not is_set:
        raise RealmctlError(
            f"{place}: {reference.name} is required and not set",
            "set it in the .env file beside the compose file",
        )
    return (value or "") if is_set else reference.text


def _project_files(path: Path) -> tuple[Path, ...]:
    """The base file and its override, whichever of the two is named."""
    stem = path.stem.removesuffix(".override")

    def first(name: str) -> list[Path]:
        candidates = (path.with_name(name + suffix) for suffix in (".yml", ".yaml"))
        return [candidate for candidate in candidates if candidate.is_file()][:1]

    if stem != path.stem:
        return (*first(stem), path)
    return (path, *first(f"{stem}.override")) if path.name else (path,)


def _parse(file: Path) -> Node | None:
    try:
        # The C parser refuses a bare colon in brackets, as in `ports: [3306:3306]`.
        node: Node | None = YAML(typ="safe", pure=True).compose(read_text(file))
    except (YAMLError, RecursionError) as error:
        # The error's own text quotes the line, which may hold a password.
        mark = getattr(error, "problem_mark", None)
        place = f"{file}:{mark.line + 1}" if mark else file
        raise RealmctlError(f"{place}: this is not valid YAML", _CHECK) from None
    return node


def _entries(node: Node | None) -> dict[str, Node]:
    """A mapping's entries, with `<<` merges applied; nothing for any other node."""
    entries: dict[str, Node] = {}
    pending, seen = [node], set()
    while pending:
        current = pending.pop()
        if id(current) in seen:
            continue
        seen.add(id(current))
        if isinstance(current, SequenceNode) and current is not node:
            pending += reversed(current.value)
        elif isinstance(current, MappingNode):
            for key, value in current.value:
                if key.value == "<<":
                    pending.append(value)
                elif isinstance(key, ScalarNode):
                    entries.setdefault(key.value, value)
    return entries


def _place(file: Path, node: Node) -> str:
    return f"{file}:{node.start_mark.line + 1}"


def _span(text: str) -> Sequence[int]:
    match = re.fullmatch(r"([1-9][0-9]{0,4})(?:-([0-9]{1,5}))?", text)
    return range(int(match[1]), int(match[2] or match[1]) + 1) if match else ()
