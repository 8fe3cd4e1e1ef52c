"""Founds a guild, and puts an online bot in it, at its rank, or out of it."""

from collections.abc import Callable
from dataclasses import dataclass

from reconciler.engine.operations.base import (
    Handler,
    Send,
    Timing,
    Verdict,
    answered,
    target_guid,
)
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.live import LiveView
from reconciler.game.rows import Game
from reconciler.model.actions import JoinGuild
from reconciler.model.guild_actions import FoundGuild, LeaveGuild, RankInGuild
from reconciler.model.journal import Json, Operation, State
from reconciler.model.realm.identities import GUILD_MASTER, LOWEST_RANK
from reconciler.model.world import Character, Player

_OFFICER = 1


@dataclass
class GuildHandler(Handler[JoinGuild]):
    handles = JoinGuild

    live: LiveView
    characters: dict[int, Character]

    def start(self, action: JoinGuild, batch: Batch) -> Send:
        return Send({"target": batch.bots[action.key].target, "guild": action.guild})

    def effects(self, op: Operation, now: float) -> None:
        _note_membership(op, self.live, self.characters)


@dataclass
class FoundHandler(Handler[FoundGuild]):
    handles = FoundGuild

    game: Game
    live: LiveView
    characters: dict[int, Character]
    read_roster: Callable[[], None]

    def start(self, action: FoundGuild, batch: Batch) -> Send:
        return Send({"target": batch.bots[action.key].target, "guild": action.guild})

    def judge(self, op: Operation, timing: Timing) -> Verdict | None:
        """The plan goes by rows, and the server writes them a moment later."""
        verdict = super().judge(op, timing)
        if verdict and verdict.state is State.SUCCEEDED and not timing.beyond_answer:
            row = self.game.by_guid([target_guid(op)]).get(target_guid(op))
            return verdict if row and row.guild == Player.of(answered(op)["who"]).guild else None
        return verdict

    def effects(self, op: Operation, now: float) -> None:
        self.read_roster()
        _note_membership(op, self.live, self.characters)


@dataclass
class RankHandler(Handler[RankInGuild]):
    handles = RankInGuild

    live: LiveView
    characters: dict[int, Character]

    def start(self, action: RankInGuild, batch: Batch) -> Send:
        return Send(_under_masters(action, batch) | {"rank": action.rank})

    def effects(self, op: Operation, now: float) -> None:
        for master in op.message["masters"] if op.message["rank"] == GUILD_MASTER else ():
            if row := self.characters.get(master["guid"]):
                self.characters[row.guid] = row._replace(rank=_OFFICER)
        _note_membership(op, self.live, self.characters)


@dataclass
class LeaveHandler(Handler[LeaveGuild]):
    handles = LeaveGuild

    live: LiveView
    characters: dict[int, Character]

    def start(self, action: LeaveGuild, batch: Batch) -> Send:
        return Send(_under_masters(action, batch))

    def effects(self, op: Operation, now: float) -> None:
        _note_membership(op, self.live, self.characters)


def _under_masters(action: RankInGuild | LeaveGuild, batch: Batch) -> Json:
    masters = [{"guid": guid, "name": name} for guid, name in action.masters]
    return {"target": batch.bots[action.key].target, "guild": action.guild, "masters": masters}


def _note_membership(op: Operation, live: LiveView, characters: dict[int, Character]) -> None:
    value, guid = answered(op), target_guid(op)
    if "who" not in value:
        return
    guild = Player.of(value["who"]).guild
    live.revise_player(guid, guild=guild)
    if row := characters.get(guid):
        # The first script tells no rank.
        rank = value.get("rank", row.rank if row.guild == guild else LOWEST_RANK)
        characters[guid] = row._replace(guild=guild, rank=rank)
