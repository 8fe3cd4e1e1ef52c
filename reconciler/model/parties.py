"""A party of our bots as the store remembers it, and the steps that make and end one."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from reconciler.model.actions import Action
from reconciler.model.catalog import Role
from reconciler.model.day import Intent, Slot

#: In the store's named values, each party is under this and its id.
STORED_AS = "party:"


class Member(NamedTuple):
    key: str
    role: Role
    #: When it goes back to its own day.
    until: float


class Party(NamedTuple):
    id: str
    #: A key, and its name, which outlasts its membership.
    leader: str
    leader_name: str
    goal: Slot
    began: float
    ends: float
    #: Whoever has yet to be let go. One that is offline stays here, since it may wake in a dungeon.
    members: tuple[Member, ...]

    @property
    def visits_dungeon(self) -> bool:
        return self.goal.intent is Intent.DUNGEON

    @classmethod
    def from_stored(cls, row: list[Any]) -> "Party":
        """From the tuple as JSON has it."""
        id_, leader, name, (intent, zone), began, ends, members = row[: len(cls._fields)]
        members = tuple(Member(key, Role(role), until) for key, role, until in members)
        return cls(id_, leader, name, Slot(Intent(intent), zone), began, ends, members)


@dataclass(frozen=True, slots=True)
class FormParty(Action):
    kind = "party"
    needs = "party"
    party: Party

    @property
    def subjects(self) -> tuple[str, ...]:
        return tuple(member.key for member in self.party.members)


@dataclass(frozen=True, slots=True)
class LeaveParty(Action):
    """Takes a bot out of its group and its dungeon, and unbinds it."""

    kind = "part"
    needs = "part"
    #: None for a party that only the Lua script knows of.
    party: str | None
    #: The area id of the dungeon that it may be in or bound to.
    dungeon: int | None
    #: It joins no other party before this.
    alone_until: float = 0.0


@dataclass(frozen=True, slots=True)
class ForgetParty(Action):
    """Drops the record of a party whose last members are gone, or long offline."""

    kind = "forget_party"
    party: str
