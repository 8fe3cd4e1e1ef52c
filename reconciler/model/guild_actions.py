"""The steps that keep a declared guild. Joining one is in `actions`."""

from dataclasses import dataclass

from reconciler.model.actions import Update


@dataclass(frozen=True, slots=True)
class FoundGuild(Update):
    kind = "found"
    needs = "guild_found"
    guild: str


@dataclass(frozen=True, slots=True)
class RankInGuild(Update):
    needs = "guild_rank"
    guild: str
    rank: int
    #: The guids and names of those of ours that lead it. Under any other leader nothing is done.
    masters: tuple[tuple[int, str], ...]


@dataclass(frozen=True, slots=True)
class LeaveGuild(Update):
    needs = "guild_leave"
    guild: str
    masters: tuple[tuple[int, str], ...]
