"""What is observed of the game: its databases' rows, and the live view from ALE.

The records are named tuples because there can be 20,000 of each, built on every read.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from sys import intern
from typing import Any, NamedTuple

from reconciler.model.hooks import Hook
from reconciler.model.queues import QueueView
from reconciler.model.sighting import Unseen
from reconciler.model.tracked import select

# A player's flags, as in docs/protocol.md.
BOT = 1
DEAD = 2
IN_COMBAT = 4
IN_INSTANCE = 8
GROUPED = 16
WITH_HUMAN = 32
PAUSED = 64
IN_TRANSIT = 128
SERVING = 256
IN_PARTY = 1024
SUMMONED = 4096
#: Only routine work and the queues may go by these. Pools and identities aren't told of a change.
PASSING = DEAD | IN_COMBAT | IN_INSTANCE | GROUPED | IN_TRANSIT | IN_PARTY

#: The maps of the battlegrounds and of the arenas.
BATTLE_MAPS = frozenset({30, 489, 529, 566, 607, 628, 559, 562, 572, 617, 618})


class Character(NamedTuple):
    """A row of `characters`. Level and zone lag by 15 minutes and more while it is online."""

    guid: int
    account: int
    name: str
    race: int
    class_id: int
    gender: int
    level: int
    zone: int
    online: bool
    created: int
    guild: int = 0
    #: In its guild.
    rank: int = 0


class Player(NamedTuple):
    """Someone in the world, human or bot."""

    guid: int
    account: int
    name: str
    level: int
    map: int
    zone: int
    flags: int
    guild: int

    @classmethod
    def of(cls, row: Sequence[Any]) -> "Player":
        """From the protocol's array, to which a later script may add."""
        return cls._make((row[0], row[1], intern(row[2]), *row[3 : len(cls._fields)]))


class Visit(NamedTuple):
    """The last time that a human was seen in a zone."""

    at: float
    guid: int
    level: int


@dataclass(frozen=True, slots=True)
class Roster:
    """One reading of the game's databases."""

    characters: Mapping[int, Character] = field(default_factory=dict)
    #: Reserved and profane names, in lower case.
    forbidden_names: Set[str] = frozenset()
    #: Guild ids by name in lower case.
    guilds: Mapping[str, int] = field(default_factory=dict)
    #: Pairs of guids: whose friend list, and who is on it.
    friendships: Sequence[tuple[int, int]] = ()
    #: The ids of the accounts that carry this realm's mark, by name.
    marked_accounts: Mapping[str, int] = field(default_factory=dict)
    #: When the worldserver process last started.
    run: int = 0
    #: When it last noted in its `uptime` row that it runs.
    alive_at: int = 0
    #: Characters on our accounts that the store should know and doesn't.
    strays: Sequence[Character] = ()
    #: The names of accounts that the store knows and the auth database doesn't.
    lost_accounts: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Live:
    """Who is in the world, and what the Lua bridge holds."""

    players: Mapping[int, Player] = field(default_factory=dict)
    protected: Set[str] = frozenset()
    #: From `AzerothAI.ProtectedCharacter`, which the realm file can't take away.
    always_protected: Set[str] = frozenset()
    hooks: Set[Hook] = frozenset()
    visits: Mapping[int, Visit] = field(default_factory=dict)
    #: When a human was last online, or else when watching began.
    human_seen_at: float = 0.0
    #: False when this was pieced together from rows, with no service to ask.
    from_bridge: bool = True
    #: What this build of ALE can do. Until the bridge says otherwise, all of it.
    can_log_in: bool = True
    can_protect: bool = True
    #: The script's version, and the kinds of operation that it takes. None until it has said.
    script: int | None = None
    operations: tuple[str, ...] | None = None
    #: The ids of the game events that are running. None where no script has said.
    game_events: Set[int] | None = None
    #: Set when not even the rows can be believed.
    unseen: Unseen | None = None
    #: The `operations` of the script that a service last saw. It may have been upgraded since.
    last_operations: tuple[str, ...] | None = None
    queues: QueueView = field(default_factory=QueueView)

    @property
    def humans(self) -> list[Player]:
        return [player for _, player in select(self.players, _is_human)]

    @property
    def dead(self) -> list[Player]:
        return [player for _, player in select(self.players, _is_dead)]


def _is_human(player: Player) -> bool:
    return not player.flags & BOT


def _is_dead(player: Player) -> int:
    return player.flags & DEAD


@dataclass(frozen=True, slots=True)
class Observed:
    roster: Roster
    live: Live
