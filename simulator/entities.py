"""The world and what lives in it, which refer to each other.

Tests read these, and may set their plain fields to stage a state.
"""

import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from math import dist, inf
from typing import Any, NamedTuple

from simulator.dbqueue import DatabaseQueue
from simulator.gamedata import CLASSES, DEATH_KNIGHT, EBON_HOLD, RACES, Point, zone_at
from simulator.run import Run, Setup
from simulator.scripting.engine import Engine
from simulator.templates import ItemTemplate, template

NO_XP_GAIN = 0x02000000
GHOST = 0x10
# The bag number of everything that is not inside a bag. Its slots are these:
BODY = 255
GEAR_SLOTS, BAG_SLOTS, BACKPACK_SLOTS = range(19), range(19, 23), range(23, 39)
COMBAT, NON_COMBAT, DEAD = range(3)


class Skill(NamedTuple):
    value: int
    max: int


class Trade(NamedTuple):
    """What a player has put up, and for whom."""

    partner: "Player"
    money: int
    items: Mapping[int, int]


class Utterance(NamedTuple):
    """`mode` is say, yell, emote, whisper, party or guild."""

    mode: str
    text: str
    to: str | None = None


@dataclass(eq=False, slots=True, kw_only=True)
class Unit:
    world: "World" = field(repr=False)
    guid: int
    name: str
    level: int
    position: Point
    health: int
    mana: int = 0
    alive: bool = True
    in_world: bool = True
    in_combat: bool = False
    casting: bool = False
    stand_state: int = 0
    auras: set[int] = field(default_factory=set, repr=False)

    @property
    def max_health(self) -> int:
        return max(1, 45 + 14 * self.level + self.level**2)

    @property
    def max_mana(self) -> int:
        return 100 + 50 * self.level

    @property
    def zone(self) -> int:
        return zone_at(self.position)

    def distance_to(self, point: Point) -> float:
        return dist(self.position[1:4], point[1:4]) if point.map == self.position.map else inf


@dataclass(eq=False, slots=True, kw_only=True)
class Creature(Unit):
    entry: int = 90001


@dataclass(eq=False, slots=True)
class Item:
    owner: "Player" = field(repr=False)
    guid: int
    entry: int
    count: int
    bag: int
    slot: int
    broken: bool = False
    enchant: int = 0

    @property
    def template(self) -> ItemTemplate:
        return template(self.entry)

    @property
    def quality(self) -> int:
        return self.template.quality


@dataclass(eq=False, slots=True)
class BotAI:
    bot: "Player" = field(repr=False)
    strategies: list[set[str]]
    master: "Player | None" = field(default=None, repr=False)
    deaths: int = 0

    def serve(self, master: "Player | None") -> None:
        """Joining or leaving a group, and the master's logout, cost a bot its strategies."""
        self.master = master
        self.strategies = [set(names) for names in CLASSES[self.bot.class_id]["strategies"]]
        if self.bot.guid in self.bot.world.random_bots and not master:
            self.strategies[NON_COMBAT] |= {"grind", "new rpg"}


@dataclass(eq=False, slots=True)
class Group:
    world: "World" = field(repr=False)
    id: int
    members: list[int]
    raid: bool = False
    #: party, finder or battle. The last two go on with a single member.
    kind: str = "party"
    #: Called with the guid of whoever has just left it.
    on_leave: Callable[[int], None] | None = field(default=None, repr=False)

    @property
    def online(self) -> list["Player"]:
        return self.world.online(self.members)

    @property
    def full(self) -> bool:
        return len(self.members) >= (40 if self.raid else 5)


@dataclass(eq=False, slots=True)
class Guild:
    world: "World" = field(repr=False)
    id: int
    name: str
    leader: int
    ranks: dict[int, int] = field(default_factory=dict)
    money: int = 0


@dataclass(eq=False, slots=True, kw_only=True)
class Player(Unit):
    """`spec` is Playerbots' spec number, or None without talents. `mount` and `companion` are the
    spells in use. `said` holds its latest utterances, and `heard` what was whispered to it."""

    account: int
    race: int
    class_id: int
    gender: int
    is_bot: bool
    xp: int = 0
    money: int = 0
    flags: int = 0
    at_login: int = 0
    spec: int | None = None
    talent_points: int = 0
    # The last level that brings no talent point, as of the last time that the core counted.
    talentless_levels: int = 9
    skills: dict[int, Skill] = field(default_factory=dict, repr=False)
    spells: set[int] = field(default_factory=set, repr=False)
    items: dict[tuple[int, int], Item] = field(default_factory=dict, repr=False)
    achievements: set[int] = field(default_factory=set, repr=False)
    # These two have no table here, so a logout loses them.
    glyphs: int = 0
    rewarded_quests: set[int] = field(default_factory=set, repr=False)
    free_professions: int = 2
    ammo: int = 0
    # What a script has written over the guild's id, which changes no membership.
    claimed_guild: int = 0
    trade: Trade | None = field(default=None, repr=False)
    mount: int | None = None
    companion: int | None = None
    pet: Creature | None = None
    on_flight: bool = False
    destination: Point | None = None
    walk_to: Point | None = None
    # Only a client tells the core that a descent is over, so a bot seems to fall until it lands.
    seems_to_fall: bool = False
    ai: BotAI | None = field(default=None, repr=False)
    said: list[Utterance] = field(default_factory=list, repr=False)
    heard: list[Utterance] = field(default_factory=list, repr=False)
    # What the database was last told, so that a save writes only what has changed.
    saved: dict[str, Any] = field(default_factory=dict, repr=False)

    @property
    def faction(self) -> str:
        return str(RACES[self.race]["faction"])

    @property
    def talent_tab(self) -> int:
        return 0 if self.spec is None else int(CLASSES[self.class_id]["specs"][self.spec]["tab"])

    @property
    def is_initiate(self) -> bool:
        """A death knight that is still where it started."""
        return self.class_id == DEATH_KNIGHT and self.position.map == EBON_HOLD

    @property
    def free_talent_points(self) -> int:
        return max(0, self.level - self.talentless_levels - self.talent_points)

    @property
    def fixed_level(self) -> bool:
        return bool(self.flags & NO_XP_GAIN)

    @property
    def gear(self) -> dict[int, Item]:
        """What it wears, by slot."""
        return {slot: self.items[BODY, slot] for slot in GEAR_SLOTS if (BODY, slot) in self.items}

    @property
    def bags(self) -> list[Item]:
        """What it carries, in its backpack and its bags."""
        return [i for i in self.items.values() if i.bag != BODY or i.slot in BACKPACK_SLOTS]

    @property
    def strategies(self) -> set[str]:
        """A bot's non-combat strategies. `ai.strategies` has those of all three states."""
        return self.ai.strategies[NON_COMBAT] if self.ai else set()

    @property
    def group(self) -> Group | None:
        return self.world.group_of.get(self.guid)

    @property
    def guild(self) -> Guild | None:
        return self.world.guild_of.get(self.guid)

    @property
    def guild_id(self) -> int:
        return self.claimed_guild or (self.guild.id if self.guild else 0)

    @guild_id.setter
    def guild_id(self, number: int) -> None:
        self.claimed_guild = number


class World(Run):
    """All that a run holds in memory, and its tick."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.db = DatabaseQueue(self)

        # The character cache. Rows that arrive by plain SQL are not in it.
        self.characters: dict[int, tuple[str, int]] = {}
        self.guid_by_name: dict[str, int] = {}
        self.next_guid = 1
        self.item_guids = itertools.count(1)
        self.reserved_names: set[str] = set()

        # Everyone logged in, also between maps.
        self.players: dict[int, Player] = {}
        self.by_name: dict[str, Player] = {}
        self.duplicates: list[Player] = []
        self.bots: dict[int, Player] = {}
        self.loading: set[int] = set()
        self.random_bots: set[int] = set()
        self.group_of: dict[int, Group] = {}
        # The maps that each character is bound to.
        self.binds: dict[int, set[int]] = {}
        self.guild_of: dict[int, Guild] = {}
        self.guilds: dict[str, Guild] = {}
        self.game_events: set[int] = set()
        self.realm_firsts: set[int] = set()
        # What `simulator.queues` keeps, and what it has to be told.
        self.queues: object = None
        self.on_logout: set[Callable[[Player], None]] = set()
        # Where each fell asleep, and whom mod-realmctl has woken by itself.
        self.sleepers: dict[int, Point] = {}
        self.disturbed: list[int] = []
        self.watches_sleepers = False
        self.ale = Engine(self)

    def remember(self, guid: int, name: str, account: int) -> None:
        self.characters[guid] = name, account
        self.guid_by_name[name] = guid
        self.next_guid = max(self.next_guid, guid + 1)

    def online(self, guids: Iterable[int]) -> list[Player]:
        return [self.players[guid] for guid in guids if guid in self.players]

    def find(self, guid: int) -> Player | None:
        """The core's lookup, which misses anyone between maps."""
        player = self.players.get(guid)
        return player if player and player.in_world else None

    def find_named(self, name: str) -> Player | None:
        player = self.by_name.get(name.capitalize())
        return player if player and player.in_world else None

    def set_game_event(self, event: int, active: bool) -> None:
        if active != (event in self.game_events):
            self.game_events ^= {event}
            self.ale.fire("server", 34 if active else 35, event)

    def next_due(self) -> int | None:
        """When the next thing happens that a script or a client may be waiting for."""
        sources = (self.agenda, self.db, self.setup.transport)
        return min((due for s in sources if (due := s.next_due()) is not None), default=None)

    def update(self) -> None:
        """In the core's order: sessions, maps and console commands, then ALE."""
        ms = self.updated_ms = self.ms()
        self.agenda.run(ms)
        self.autosaves.run(ms)
        state = self.ale.state
        self.ale.update(ms)
        if self.ale.state is not state:
            self.sleepers.clear()
        self.setup.transport.work(ms)
        self.db.commit(self.ms())
