"""Finds camps in the world database: places with several ordinary creatures of one level to fight.

The core leaves `creature.zoneId` at 0 unless it is told to work it out, so most camps get their
zone from the catalog's nearest points, and one that could lie in either of two zones is left out.
"""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import dist, inf
from statistics import median_high
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Integer, Select, and_, case, column, exists, func, select, table
from sqlalchemy.sql.expression import TableClause

from reconciler.database import Database, DatabaseError, many_rows
from reconciler.model.catalog import ZONES, Point

#: By zone.
Camps = Mapping[int, Sequence[Point]]

_CELL_YARDS = 60
_FEWEST_PREY = 3
#: How far above a camp's level a creature next to it may be.
_LEVEL_SPREAD = 4
#: A camp is in the zone of a point this near, unless another zone's is within the margin of that.
_ZONE_YARDS, _BORDER_YARDS = 500, 120
_RETRY_S = 600

# From the core's SharedDefines.h, UnitDefines.h and DBCEnums.h.
_CRITTER, _RARE = 8, 4
_NOT_ATTACKABLE = 0x2 | 0x100 | 0x2000000
_PLAYERS, _ALLIANCE, _HORDE = 1, 2, 4
#: Playerbots' limit too: what takes longer to come back is no use to a crowd.
_SLOWEST_RESPAWN_S = 1000


_Role = Literal["prey", "elite", "alliance", "horde"]
_Cell = tuple[int, int, int]


class _Spawn(NamedTuple):
    map: int
    x: float
    y: float
    z: float
    zone: int
    level: int
    role: _Role


def _table(name: str, columns: str) -> TableClause:
    return table(name, *(column(each, Integer) for each in columns.split()))


_creatures = _table(
    "creature",
    "guid id id1 map zoneId spawnMask phaseMask position_x position_y position_z spawntimesecs "
    "npcflag unit_flags",
)
_templates = _table(
    "creature_template", "entry maxlevel faction npcflag rank unit_flags type lootid"
)
_events = _table("game_event_creature", "guid eventEntry")
_factions = _table("factiontemplate_dbc", "ID FactionGroup FriendGroup")
TABLES = tuple(each.name for each in (_creatures, _templates, _events, _factions))


class Spawns:
    """Reads the camps once, on a thread of its own. Until then there are none."""

    def __init__(self, world: Database) -> None:
        self.world = world
        self.camps: Camps = {}
        self._due_at = -inf

    def read_if_due(self, now: float) -> threading.Thread | None:
        if now < self._due_at:
            return None
        self._due_at = inf
        reader = threading.Thread(target=self._read, args=(now,), name="spawns", daemon=True)
        reader.start()
        return reader

    def _read(self, now: float) -> None:
        # It is a tenth of what `diff` would import, and only the service reads spawns.
        import structlog

        log = structlog.get_logger()
        try:
            self.camps = read_camps(self.world)
        except DatabaseError as error:
            self._due_at = now + _RETRY_S
            log.warning(
                "no spawns; using the catalog's places", cause=error.message, fix=error.hint
            )
        else:
            log.info("read spawns", camps=sum(map(len, self.camps.values())), zones=len(self.camps))


def read_camps(world: Database) -> Camps:
    cells: defaultdict[_Cell, list[_Spawn]] = defaultdict(list)
    with world.reading() as db:
        for spawn in map(_Spawn._make, many_rows(db, _query(db))):
            cells[spawn.map, int(spawn.x // _CELL_YARDS), int(spawn.y // _CELL_YARDS)].append(spawn)
    camps = defaultdict(list)
    for zone, camp in _camps(cells):
        camps[zone].append(camp)
    if not camps:
        raise DatabaseError(
            f"{world.name} has no groups of hostile creatures in the catalog's zones",
            f"check that {world.setting} names the realm's world database",
        )
    return dict(camps)


def _query(db: Connection) -> Select[*tuple[Any, ...]]:
    """Prey, and what makes a place dangerous: elites, and the factions' own people."""
    c, t, f = _creatures.c, _templates.c, _factions.c
    # The column was `id`, then `id1`, and is `id` again since June 2026.
    columns = db.exec_driver_sql("SELECT * FROM creature LIMIT 0").keys()
    entry = c.id1 if "id1" in columns else c.id
    side = func.coalesce(f.FactionGroup, 0).bitwise_and(_ALLIANCE | _HORDE)
    friends = func.coalesce(f.FriendGroup, 0).bitwise_and(_PLAYERS | _ALLIANCE | _HORDE)
    foe = and_(
        side == 0,
        friends == 0,
        c.npcflag.bitwise_or(t.npcflag) == 0,
        c.unit_flags.bitwise_or(t.unit_flags).bitwise_and(_NOT_ATTACKABLE) == 0,
        t.lootid != 0,
        t.type != _CRITTER,
    )
    role = case(
        (side == _ALLIANCE, "alliance"),
        (side == _HORDE, "horde"),
        (and_(foe, t.rank.not_in((0, _RARE))), "elite"),
        (and_(foe, t.rank == 0, c.spawntimesecs < _SLOWEST_RESPAWN_S), "prey"),
    )
    # A negative entry is an event during which the creature is away.
    seasonal = exists().where(_events.c.guid == c.guid, _events.c.eventEntry > 0)
    return (
        select(c.map, c.position_x, c.position_y, c.position_z, c.zoneId, t.maxlevel, role)
        .select_from(
            _creatures.join(_templates, t.entry == entry).outerjoin(_factions, t.faction == f.ID)
        )
        .where(
            c.map.in_(sorted({zone.map for zone in ZONES.values()})),
            c.phaseMask.bitwise_and(1) == 1,
            c.spawnMask.bitwise_and(1) == 1,
            ~seasonal,
            role.is_not(None),
        )
    )


def _camps(cells: Mapping[_Cell, list[_Spawn]]) -> Iterator[tuple[int, Point]]:
    landmarks = _landmarks()
    for cell in sorted(cells):
        prey = sorted(spawn for spawn in cells[cell] if spawn.role == "prey")
        if len(prey) < _FEWEST_PREY:
            continue
        around = [spawn for each in _with_neighbours(cell) for spawn in cells.get(each, ())]
        roles, level = {spawn.role for spawn in around}, median_high(p.level for p in prey)
        too_hard = any(s.role == "prey" and s.level > level + _LEVEL_SPREAD for s in around)
        if too_hard or "elite" in roles or {"alliance", "horde"} <= roles:
            continue
        at = prey[len(prey) // 2]
        zone = ZONES.get(at.zone or _zone_near(at, landmarks))
        if zone and zone.kind == "zone" and zone.map == at.map:
            side: Literal["alliance", "horde", "both"] = (
                "alliance" if "alliance" in roles else "horde" if "horde" in roles else "both"
            )
            yield zone.id, Point(zone.name, "wild", side, at.map, at.x, at.y, at.z, level)


def _with_neighbours(cell: _Cell) -> Iterable[_Cell]:
    map_, x, y = cell
    return product((map_,), (x - 1, x, x + 1), (y - 1, y, y + 1))


_Landmarks = Mapping[_Cell, list[tuple[tuple[float, float, float], int]]]


def _district(at: Point | _Spawn) -> _Cell:
    yards = _ZONE_YARDS + _BORDER_YARDS
    return at.map, int(at.x // yards), int(at.y // yards)


def _landmarks() -> _Landmarks:
    """The catalog's points and their zones, under each district that they are in or next to."""
    found = defaultdict(list)
    for zone in ZONES.values():
        for point in zone.points:
            for district in _with_neighbours(_district(point)):
                found[district].append(((point.x, point.y, point.z), zone.parent or zone.id))
    return found


def _zone_near(at: _Spawn, landmarks: _Landmarks) -> int:
    """0 where it can't be told."""
    place = (at.x, at.y, at.z)
    near = [(dist(place, other), zone) for other, zone in landmarks.get(_district(at), ())]
    nearest, zone = min(near, default=(inf, 0))
    disputed = any(other != zone and yards < nearest + _BORDER_YARDS for yards, other in near)
    return 0 if disputed or nearest > _ZONE_YARDS else zone
