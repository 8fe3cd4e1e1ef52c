"""The parties as operators are shown them. It goes by the store's records, so needs no service."""

from collections.abc import Iterator, Mapping
from math import inf
from typing import NamedTuple

from reconciler.engine.state.observe import ActualState
from reconciler.model.catalog import CLASSES
from reconciler.model.day import STAGGER_S, Day
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json, timestamp
from reconciler.model.parties import Member, Party
from reconciler.model.tracked import changed_keys
from reconciler.model.world import DEAD, WITH_HUMAN, Player
from reconciler.plan.desired import DesiredState
from reconciler.render.day import zone_name

_HALF_AN_HOUR_S = 1800


class _Seen(NamedTuple):
    member: Member
    bot: Bot
    player: Player


def parties_json(actual: ActualState, desired: DesiredState) -> Json:
    """For `realmctl parties` and `/api/parties`. Only a running service knows of the queues."""
    return {
        "mode": actual.mode,
        "parties": [_party_json(party, seen, desired) for party, seen in _going(actual)],
        "queues": (actual.status or {}).get("queues"),
    }


class PartyTally:
    """Counts the parties for the status. Each is looked at again only when it may have changed."""

    def __init__(self) -> None:
        self._last: ActualState | None = None
        self._parties: Mapping[str, Party] = {}
        #: By id: how many are with each party, or 0.
        self._sizes: dict[str, int] = {}
        self._until = inf
        self._counts: Json = {}

    def counts(self, actual: ActualState) -> Json:
        parties, before = actual.inventory.parties, self._parties
        holds = actual.now < self._until and self._members_are_as_before(actual)
        self._last = actual
        if not holds:
            before, self._until = {}, inf
        elif parties == before:
            return self._counts
        self._sizes = {
            id_: self._sizes[id_] if party == before.get(id_) else self._size(actual, party)
            for id_, party in parties.items()
        }
        going = [parties[id_] for id_, size in self._sizes.items() if size]
        self._parties, self._counts = (
            dict(parties),
            {
                "parties": len(going),
                "members": sum(self._sizes.values()),
                "instances": sum(party.visits_dungeon for party in going),
            },
        )
        return self._counts

    def _size(self, actual: ActualState, party: Party) -> int:
        ends = (member.until for member in party.members if member.until > actual.now)
        self._until = min(self._until, min(ends, default=inf))
        return len(_with(actual, party))

    def _members_are_as_before(self, actual: ActualState) -> bool:
        if self._last is None or actual.now < self._last.now:
            return False
        old, new = self._last.observed.live.players, actual.observed.live.players
        guids = changed_keys(old, new)
        if guids is None or any(_presence(old.get(x)) != _presence(new.get(x)) for x in guids):
            return False
        were, are = self._last.inventory.bots, actual.inventory.bots
        keys = changed_keys(were, are)
        return keys is not None and all(_who(were.get(x)) == _who(are.get(x)) for x in keys)


def _presence(player: Player | None) -> object:
    return player and (player.name, player.flags & WITH_HUMAN)


def _who(bot: Bot | None) -> object:
    return bot and (bot.guid, bot.name)


def party_of(actual: ActualState, desired: DesiredState, bot: Bot) -> Json | None:
    found = _membership(actual, bot)
    return _party_json(*found[:2], desired) if found else None


def with_party_hours(day: Day, actual: ActualState, desired: DesiredState, bot: Bot) -> Day:
    """Its day as it is lived: the stored plan stays its own, and it goes back to that."""
    found = _membership(actual, bot)
    if found is None:
        return day
    party, _, member = found
    # A stay ends up to `STAGGER_S` into the next hour, which is not the party's.
    last = max(member.until - STAGGER_S, party.began)
    moments = [*range(int(party.began), int(last), _HALF_AN_HOUR_S), last]
    times = map(desired.local, moments)
    hours = {time.hour for time in times if time.date().isoformat() == day.date}
    slots = (party.goal if hour in hours else slot for hour, slot in enumerate(day.slots))
    return day._replace(slots=tuple(slots))


def _membership(actual: ActualState, bot: Bot) -> tuple[Party, list[_Seen], Member] | None:
    for party, seen in _going(actual):
        for each in seen:
            if each.bot.key == bot.key:
                return party, seen, each.member
    return None


def _going(actual: ActualState) -> Iterator[tuple[Party, list[_Seen]]]:
    for party in sorted(actual.inventory.parties.values(), key=lambda each: (each.began, each.id)):
        if seen := _with(actual, party):
            yield party, seen


def _with(actual: ActualState, party: Party) -> list[_Seen]:
    """Empty for one that is over. `PartyTally` must watch all that this reads."""
    bots, players = actual.inventory.bots, actual.observed.live.players
    seen = [
        _Seen(member, bot, player)
        for member in party.members
        if actual.now < member.until
        and (bot := bots.get(member.key))
        and (player := players.get(bot.guid or 0))
        and player.name == bot.name
        and not player.flags & WITH_HUMAN
    ]
    return seen if len(seen) > 1 and seen[0].bot.key == party.leader else []


def _party_json(party: Party, seen: list[_Seen], desired: DesiredState) -> Json:
    catalog, (intent, zone) = desired.catalog, party.goal
    return {
        "id": party.id,
        "leader": party.leader_name,
        "faction": seen[0].bot.faction,
        "members": [
            {
                "name": bot.name,
                "role": member.role,
                "class": CLASSES[bot.blueprint.class_id].name,
                "level": player.level,
                "dead": bool(player.flags & DEAD),
                "place": zone_name(player.zone, catalog),
                "until": timestamp(member.until),
            }
            for member, bot, player in seen
        ],
        "goal": {"intent": intent, "zone": zone_name(zone, catalog), "zone_id": zone},
        "place": zone_name(seen[0].player.zone, catalog),
        "since": timestamp(party.began),
        "until": timestamp(party.ends),
    }
