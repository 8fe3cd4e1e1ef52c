"""The files that the benchmarks plan: our realms, and octoDNS's zones of the same shape."""

import json
from itertools import islice, product
from pathlib import Path

from reconciler.model.catalog import CLASSES, RACES

_KINDS = [
    (race.name.lower(), CLASSES[class_id].name.lower())
    for race in RACES.values()
    for class_id in race.classes
]
_SHAPE = "levels: {1-19: 5, 20-59: 3, 60-80: 2}, roles: {tank: 1, healer: 1, damage: 3}"
#: As `init` writes it.
IN_PARTIES = 0.3
PARTIES_AND_QUEUES = (
    f"parties: {{share: {IN_PARTIES}, instances: true}}\n"
    "queues: {dungeon_finder: true, battlegrounds: true}"
)


def identities(count: int, changed: int = 0) -> str:
    """Each has a key and three fields, as each of octoDNS's records has."""
    names = islice(product(*["bdklnrst", "aeiou"] * 3), count)
    lines = ["version: 1", PARTIES_AND_QUEUES, "identities:"]
    for index, letters in enumerate(names):
        race, its_class = _KINDS[index % len(_KINDS)]
        level = 55 + index % 23 + _is_changed(index, count, changed)
        lines += [f"  {''.join(letters).capitalize()}:", f"    race: {race}"]
        lines += [f"    class: {its_class}", f"    level: {level}"]
    return "\n".join(lines) + "\n"


def pools(bots: int, *more: str) -> str:
    """Four equal pools with weights. `more` are further sections."""
    pool = f"{{target: {bots // 4}, {_SHAPE}}}"
    sides = [
        f"  {side}: {{persistent: {pool}, temporary: {pool}}}" for side in ("alliance", "horde")
    ]
    return "\n".join(["version: 1", "realm: {seed: 7, timezone: UTC}", "pools:", *sides, *more, ""])


def write_realm(folder: Path, text: str) -> Path:
    path = folder / "realm" / "realm.yaml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path.parent


def write_zones(folder: Path, count: int, changed: int) -> Path:
    """A wanted and a live zone, both YAML. Gives octoDNS's configuration file."""
    providers = {}
    for side, differing in (("wanted", 0), ("live", changed)):
        lines = ["---"]
        for index in range(count):
            address = f"10.{_is_changed(index, count, differing):d}.{index >> 8}.{index & 255}"
            lines += [f"host{index:07}:", "  ttl: 300", "  type: A", f"  value: {address}"]
        (folder / side).mkdir()
        (folder / side / "bench.test.yaml").write_text("\n".join(lines) + "\n", "utf-8")
        providers[side] = {
            "class": "octodns.provider.yaml.YamlProvider",
            "directory": str(folder / side),
            "escaped_semicolons": False,
            "supports_root_ns": False,
        }
    zones = {"bench.test.": {"sources": ["wanted"], "targets": ["live"]}}
    config = folder / "octodns.yaml"
    config.write_text(json.dumps({"providers": providers, "zones": zones}), "utf-8")
    return config


def _is_changed(index: int, count: int, changed: int) -> bool:
    return changed > 0 and index % (count // changed) == 0
