"""The steps of a plan. The steps that share a subject happen in order."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from reconciler.model.blueprint import Blueprint
from reconciler.model.day import Slot
from reconciler.model.hooks import Hook
from reconciler.model.teams import AnyPool


class Change(NamedTuple):
    field: str
    old: object
    new: object


@dataclass(frozen=True, slots=True)
class Action:
    kind: ClassVar[str]
    #: Whether it takes a slot of the loader's pace.
    paced: ClassVar[bool] = False
    #: Whether reverting the file leaves it done.
    irreversible: ClassVar[bool] = False
    #: The Lua script's operation that carries it out; None if only the store changes.
    needs: ClassVar[str | None] = None
    #: A human waits for it, so it goes before all else.
    urgent: ClassVar[bool] = False

    key: str
    name: str
    pool: AnyPool | None
    reason: str

    @property
    def subjects(self) -> tuple[str, ...]:
        """The keys that it is about, `key` first. None of them takes another step meanwhile."""
        return (self.key,)

    @property
    def step(self) -> str:
        """What backs off when it fails. While that is its key, its later steps wait too."""
        return self.key


@dataclass(frozen=True, slots=True)
class Create(Action):
    kind = "create"
    needs = "create"
    paced = True
    blueprint: Blueprint


@dataclass(frozen=True, slots=True)
class Rotate(Create):
    """Makes the replacement. `name` is the old bot, which a `Delete` erases once that is saved."""

    kind = "rotate"
    irreversible = True
    replaces: str


@dataclass(frozen=True, slots=True)
class Login(Action):
    kind = "login"
    needs = "login"
    paced = True


@dataclass(frozen=True, slots=True)
class Logout(Action):
    kind = "logout"
    needs = "logout"
    paced = True

    @property
    def spares_grouped(self) -> bool:
        """It may have joined a human's group, or a battle, since the plan was made."""
        return True


@dataclass(frozen=True, slots=True)
class Evict(Logout):
    """Logs out a bot that was erased while it was in the world."""

    kind = "evict"


@dataclass(frozen=True, slots=True)
class Retire(Action):
    kind = "retire"
    irreversible = True


@dataclass(frozen=True, slots=True)
class Delete(Action):
    kind = "delete"
    needs = "erase"
    paced = True
    irreversible = True


@dataclass(frozen=True, slots=True)
class Update(Action):
    kind = "update"
    changes: tuple[Change, ...]

    @property
    def step(self) -> str:
        """No later step depends on an update of a bot in the world."""
        return f"{self.key}|{self.needs}" if self.needs and self.kind == "update" else self.key

    @property
    def before(self) -> dict[str, object]:
        return {change.field: change.old for change in self.changes}

    @property
    def after(self) -> dict[str, object]:
        return {change.field: change.new for change in self.changes}


@dataclass(frozen=True, slots=True)
class Redeclare(Update):
    """Takes an edit into the stored profile, and notes what the character is owed for it."""

    blueprint: Blueprint
    owed: frozenset[str]


@dataclass(frozen=True, slots=True)
class Demote(Redeclare):
    """An edit that takes levels from a character."""

    irreversible = True


@dataclass(frozen=True, slots=True)
class Outfit(Update):
    """Gives an online bot what it is owed."""

    needs = "outfit"


@dataclass(frozen=True, slots=True)
class JoinGuild(Update):
    needs = "guild"
    guild: str


@dataclass(frozen=True, slots=True)
class Pause(Update):
    needs = "direct"
    paused: bool


@dataclass(frozen=True, slots=True)
class EditZone(Update):
    kind = "zone"
    zone: int
    edit: Mapping[str, object]


@dataclass(frozen=True, slots=True)
class Protect(Update):
    kind = "protect"
    needs = "protect"
    #: The whole list, since the bridge replaces it.
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Subscribe(Update):
    kind = "hooks"
    needs = "hooks"
    hooks: tuple[Hook, ...]


# Routine work: planned and journalled like the rest, but not drift.


@dataclass(frozen=True, slots=True)
class PlanDay(Action):
    kind = "day"
    date: str
    basis: str


@dataclass(frozen=True, slots=True)
class Direct(Action):
    kind = "move"
    needs = "direct"
    slot: Slot
    teleport: bool
    in_sight: bool = False
    #: The director wants it there, whatever its own day says.
    drawn: bool = False
    #: Its move was put off, so for now it only gets something to do where it stands.
    stopgap: bool = False


@dataclass(frozen=True, slots=True)
class Maintain(Action):
    kind = "maintain"
    needs = "outfit"


@dataclass(frozen=True, slots=True)
class NoteLevel(Action):
    """Records the level that a bot has reached by itself."""

    kind = "level"
    level: int


@dataclass(frozen=True, slots=True)
class Resurrect(Action):
    kind = "resurrect"
    needs = "resurrect"


@dataclass(frozen=True, slots=True)
class Forget(Action):
    """Drops the record of a character that is gone. Nothing in the game is touched."""

    kind = "forget"


@dataclass(frozen=True, slots=True)
class Acknowledge(Action):
    """Records an account that carries our mark but was missing from the store."""

    kind = "acknowledge"
    account: int
