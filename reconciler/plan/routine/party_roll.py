"""Who is still in a party, who is to be let go, and why."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from reconciler.model.catalog import Role
from reconciler.model.dungeons import DUNGEONS
from reconciler.model.in_flight import Duty
from reconciler.model.parties import Member, Party
from reconciler.model.world import Player
from reconciler.plan.agenda import Agenda
from reconciler.plan.claims import Claim, claim_on

#: The script's answer can come before the events that show a new party's members in it.
_SHOWS_WITHIN_S = 10
#: Under any other claim a bot is left alone, and let go once that has ended.
_WITHIN_REACH = frozenset({Claim.PAUSE, Claim.ERRAND, Claim.PARTY, Claim.DIRECTOR, Claim.DAY})
_FRESH = Duty()


class Roll(NamedTuple):
    party: Party
    #: Empty once the party is over.
    present: list[Member]
    #: Reasons by key.
    leaving: dict[str, str]

    def ended(self, reason: str) -> "Roll":
        return Roll(self.party, [], self.leaving | {each.key: reason for each in self.present})


class Register:
    """The roll of each party, called again only when it may have changed."""

    def __init__(self) -> None:
        #: The oldest party first.
        self.rolls: list[Roll] = []
        #: Counts the changes to `rolls`.
        self.revision = 0
        self._agenda = Agenda()
        self._parties: Mapping[str, Party] = {}
        self._by_id: dict[str, Roll] = {}
        #: By key: the ids of the parties that it is in, or has been.
        self._ids: dict[str, tuple[str, ...]] = {}

    def call(
        self,
        parties: Mapping[str, Party],
        changed: Iterable[str],
        online: Mapping[str, Player],
        duties: Mapping[int, Duty],
        now: float,
    ) -> None:
        ids = (id_ for key in changed for id_ in self._ids.get(key, ()))
        due, differs = self._agenda.due(None, ids, now) or set(), parties != self._parties
        if differs:
            due.update(self._enter(parties))
        for party in filter(None, map(parties.get, due)):
            roll = call_roll(party, online, duties, now)
            differs |= roll != self._by_id.get(party.id)
            self._by_id[party.id] = roll
            if ahead := [at for at in _turning_points(party, online, duties) if at > now]:
                self._agenda.wake(party.id, min(ahead))
        if differs:
            self.rolls = sorted(self._by_id.values(), key=lambda x: (x.party.began, x.party.id))
            self.revision += 1

    def _enter(self, parties: Mapping[str, Party]) -> list[str]:
        """Gives the ids of those that are new or edited."""
        before, self._parties = self._parties, dict(parties)
        for id_ in before.keys() - parties.keys():
            del self._by_id[id_]
        edited = [id_ for id_, party in parties.items() if party != before.get(id_)]
        for id_ in edited:
            for member in parties[id_].members:
                self._ids[member.key] = (*self._ids.get(member.key, ()), id_)
        return edited


def _turning_points(
    party: Party, online: Mapping[str, Player], duties: Mapping[int, Duty]
) -> Iterator[float]:
    """The times that `call_roll` compares the present with."""
    yield from (party.began, party.began + _SHOWS_WITHIN_S, party.ends)
    for member in party.members:
        if player := online.get(member.key):
            yield from (member.until, duties.get(player.guid, _FRESH).errand_until)


def call_roll(
    party: Party, online: Mapping[str, Player], duties: Mapping[int, Duty], now: float
) -> Roll:
    roll = Roll(party, [], {})
    is_new = 0 <= now - party.began < _SHOWS_WITHIN_S
    for member in party.members:
        if (player := online.get(member.key)) is None:
            continue
        claim = claim_on(player, duties.get(player.guid, _FRESH), now)
        if claim not in _WITHIN_REACH:
            continue
        if now >= party.ends:
            roll.leaving[member.key] = "its party's time is up"
        elif now >= member.until:
            roll.leaving[member.key] = "its own day goes on"
        elif claim is Claim.PARTY or (is_new and claim in (Claim.DIRECTOR, Claim.DAY)):
            roll.present.append(member)
        else:
            roll.leaving[member.key] = "it is no longer with its party"
    reason = _why_over(roll, online, duties) if roll.present else None
    return roll.ended(reason) if reason else roll


def _why_over(roll: Roll, online: Mapping[str, Player], duties: Mapping[int, Duty]) -> str | None:
    party = roll.party
    if all(member.key != party.leader for member in roll.present):
        return "its party has lost its leader"
    if len(roll.present) < 2:
        return "the others have left its party"
    leader = online[party.leader]
    duty = duties.get(leader.guid, _FRESH)
    if party.goal.zone in duty.avoid:
        return "its party could not get to its goal"
    if not party.visits_dungeon:
        return None
    if all(member.role is not Role.HEALER for member in roll.present):
        return "its party has lost its healer"
    dungeon = DUNGEONS.get(party.goal.zone)
    # A released spirit wakes at the graveyard outside.
    if dungeon is None or (duty.doing == party.goal and leader.map != dungeon.map):
        return "its party was beaten"
    return None
