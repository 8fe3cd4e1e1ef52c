"""The steps that fill a queue. A human is waiting, so they go first and at a pace of their own."""

from dataclasses import dataclass

from reconciler.model.actions import Action, Create, Delete, Logout, Outfit
from reconciler.model.catalog import Role


@dataclass(frozen=True, slots=True)
class Recruit(Create):
    """Makes a character for the queues."""

    paced = False
    urgent = True


@dataclass(frozen=True, slots=True)
class MakeRoom(Delete):
    """Erases one that was made for the queues and fits nobody, since no more may be made."""

    paced = False
    urgent = True


@dataclass(frozen=True, slots=True)
class CallUp(Action):
    """Logs a bot in over its pool's target. The script remembers that for as long as it stays."""

    kind = "call_up"
    needs = "call_up"
    urgent = True


@dataclass(frozen=True, slots=True)
class Equip(Outfit):
    urgent = True

    @property
    def step(self) -> str:
        """If this fails, it is not to join undressed."""
        return self.key


@dataclass(frozen=True, slots=True)
class Enlist(Action):
    """Puts a bot in a battleground's queue, in the Dungeon Finder, or in a running dungeon."""

    kind = "enlist"
    needs = "enlist"
    urgent = True
    #: Whom it is for.
    humans: tuple[int, ...]
    battleground: int = 0
    role: Role | None = None
    dungeons: tuple[int, ...] = ()
    #: It takes an empty place in the humans' group.
    replaces: bool = False
    #: The guid of a bot of ours that still has that place, and is offline.
    instead_of: int | None = None


@dataclass(frozen=True, slots=True)
class Discharge(Action):
    """Takes a bot out of its queue, its dungeon or its battle."""

    kind = "discharge"
    needs = "discharge"
    urgent = True
    #: It is not to be asked again for a while.
    unfit: bool = False


@dataclass(frozen=True, slots=True)
class GiveBack(Logout):
    paced = False
    urgent = True
