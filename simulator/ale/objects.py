"""ALE's methods of maps, items, groups, guilds, SQL results and the small things of hooks."""

from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

import sqlalchemy as sa

from simulator import guilds, social
from simulator.dbqueue import Statement
from simulator.entities import BODY, GEAR_SLOTS, Group, Guild, Item, Player, World
from simulator.gamedata import CONTINENTS, INSTANCES, Point, is_valid, zone_at
from simulator.scripting.binding import (
    U8,
    U32,
    Achievement,
    BadArgument,
    ChatHandler,
    Quest,
    Uint64,
    bind,
    getters,
    method,
    named,
)
from simulator.templates import CONTAINER, ItemTemplate

_WEATHER_STATES = {1: (3, 4, 5), 2: (6, 7, 8), 3: (22, 41, 42)}


@dataclass(frozen=True, slots=True)
class Map:
    world: World
    id: int

    @property
    def kind(self) -> str:
        return INSTANCES[self.id].kind if self.id in INSTANCES else "open"

    @property
    def players(self) -> list[Player]:
        everyone = dict.fromkeys([*self.world.players.values(), *self.world.duplicates])
        return [p for p in everyone if p.in_world and p.position.map == self.id]


getters(
    Map,
    GetMapId=lambda place: place.id,
    GetName=lambda m: INSTANCES[m.id].name if m.id in INSTANCES else CONTINENTS.get(m.id, ""),
    GetInstanceId=lambda place: int(place.id in INSTANCES),
    GetPlayers=lambda place: place.players,
    GetPlayerCount=lambda place: len(place.players),
    IsDungeon=lambda place: place.kind in ("dungeon", "raid"),
    IsRaid=lambda place: place.kind == "raid",
    IsBattleground=lambda place: place.kind == "battleground",
    IsArena=lambda place: False,
)


@method
def GetMapById(world: World, map_id: U32) -> Map | None:
    return Map(world, map_id) if is_valid(Point(map_id, 0, 0, 0)) else None


@method
def GetAreaId(place: Map, x: float, y: float, z: float) -> int:
    return zone_at(Point(place.id, x, y, z))


@method
def SetWeather(place: Map, zone: U32, kind: U32, grade: float) -> None:
    """The kinds 1 to 3 are rain, snow and sandstorm, each in three strengths."""
    strength = sum(grade >= threshold for threshold in (0.27, 0.4, 0.7))
    state = _WEATHER_STATES[kind][strength - 1] if strength and kind in _WEATHER_STATES else 0
    place.world.ale.fire("server", 25, zone, state, grade)


def item_guid(item: Item) -> Uint64:
    return Uint64(0x4000 << 48 | item.guid)


_TEMPLATE_FIELDS = {
    "GetName": "name",
    "GetClass": "item_class",
    "GetSubClass": "subclass",
    "GetQuality": "quality",
    "GetItemLevel": "item_level",
    "GetRequiredLevel": "required_level",
    "GetInventoryType": "inventory_type",
    "GetSellPrice": "sell_price",
}
getters(
    ItemTemplate,
    GetItemId=lambda template: template.entry,
    GetFlags=lambda template: template.flags,
    **{name: attrgetter(field) for name, field in _TEMPLATE_FIELDS.items()},
)
getters(
    Item,
    GetEntry=lambda item: item.entry,
    GetGUID=item_guid,
    GetGUIDLow=lambda item: item.guid,
    GetCount=lambda item: item.count,
    GetBagSlot=lambda item: item.bag,
    GetSlot=lambda item: item.slot,
    GetOwner=lambda item: item.owner,
    GetItemTemplate=lambda item: item.template,
    GetMaxStackCount=lambda item: item.template.stack,
    GetBagSize=lambda item: item.template.bag_size,
    IsBag=lambda item: item.template.item_class == CONTAINER,
    IsInBag=lambda item: item.bag != BODY,
    IsEquipped=lambda item: item.bag == BODY and item.slot in GEAR_SLOTS,
    IsBroken=lambda item: item.broken,
    IsPotion=lambda item: (item.template.item_class, item.template.subclass) == (0, 1),
    **{name: attrgetter(f"template.{field}") for name, field in _TEMPLATE_FIELDS.items()},
)


@method
def SetCount(item: Item, count: U32) -> None:
    item.count = count


getters(
    Group,
    GetGUID=social.group_guid,
    GetMembers=lambda group: group.online,
    GetMembersCount=lambda group: len(group.members),
    GetLeaderGUID=lambda group: Uint64(group.members[0]),
    IsFull=lambda group: group.full,
    IsRaidGroup=lambda group: group.raid,
    IsBGGroup=lambda group: group.kind == "battle",
    IsLFGGroup=lambda group: group.kind == "finder",
)


@method
def IsMember(group: Group, guid: Uint64) -> bool:
    return guid.value in group.members


@method
def IsLeader(group: Group, guid: Uint64) -> bool:
    return group.members[:1] == [guid.value]


@named("AddMember")
def _join_group(group: Group, player: Player) -> bool:
    return social.join_group(group, player)


@method
def RemoveMember(group: Group, guid: Uint64) -> bool:
    return IsMember(group, guid) and social.leave_group(group.world, guid.value)


@method
def Disband(group: Group) -> None:
    social.disband(group)


getters(
    Guild,
    GetId=lambda guild: guild.id,
    GetName=lambda guild: guild.name,
    GetLeader=lambda guild: guild.world.find(guild.leader),
    GetLeaderGUID=lambda guild: Uint64(guild.leader),
    GetMemberCount=lambda guild: len(guild.ranks),
    GetTotalBankMoney=lambda guild: Uint64(guild.money),
    GetMembers=lambda guild: [p for p in guild.world.online(guild.ranks) if p.in_world],
)


@named("AddMember")
def _join_guild(guild: Guild, player: Player, rank: U8 = 255) -> None:
    guilds.join_guild(guild, player.guid, rank)


@method
def DeleteMember(guild: Guild, player: Player) -> None:
    if player.guild is guild:
        guilds.leave_guild(guild.world, player.guid)


getters(Achievement, GetId=lambda achievement: achievement.id)
getters(Quest, GetId=lambda quest: quest.id)
getters(ChatHandler, IsConsole=lambda handler: True, GetPlayer=lambda handler: None)


@method
def SendSysMessage(handler: ChatHandler, text: str) -> None:
    handler.lines.append(text)


@dataclass(eq=False, slots=True)
class Query:
    rows: list[sa.Row[Any]]
    index: int = 0

    def cell(self, column: int) -> Any:
        if column >= len(self.rows[self.index]):
            raise BadArgument(1, "trying to access invalid field index")
        return self.rows[self.index][column]


def _bind_database(word: str, database: str) -> None:
    def execute(world: World, sql: str) -> None:
        world.db.write(database, Statement(sa.text(sql.replace(":", r"\:"))))

    def query(world: World, sql: str) -> Query | None:
        def fetch(engine: sa.Engine) -> list[sa.Row[Any]]:
            with engine.connect() as connection:
                return list(connection.execute(sa.text(sql.replace(":", r"\:"))))

        rows = world.db.read(partial(fetch, world.databases.engines[database]))
        return Query(rows) if rows else None

    bind(f"{word}DBExecute", execute)
    bind(f"{word}DBQuery", query)


for _word, _database in {"Auth": "auth", "Char": "characters", "World": "world"}.items():
    _bind_database(_word, _database)

getters(Query, GetRowCount=lambda query: len(query.rows))


@named("GetUInt8", "GetUInt16", "GetUInt32", "GetInt32")
def _integer_cell(query: Query, column: U32) -> int:
    return int(query.cell(column) or 0)


@method
def GetString(query: Query, column: U32) -> str:
    return "" if IsNull(query, column) else str(query.cell(column))


@method
def IsNull(query: Query, column: U32) -> bool:
    return query.cell(column) is None


@method
def NextRow(query: Query) -> bool:
    more = query.index + 1 < len(query.rows)
    query.index += more
    return more
