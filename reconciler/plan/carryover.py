"""What one pass leaves for the next, so that a pass costs what has changed.

A plan is the same with it as without. Changes that concern one bot are followed: its player, duty,
day, record, or its row's level and zone. After any other, all that was kept is thrown away.
"""

from collections import Counter
from collections.abc import Callable, Set
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from reconciler.model.in_flight import InFlight
from reconciler.model.inventory import Inventory
from reconciler.model.queues import QueueView
from reconciler.model.teams import AnyPool
from reconciler.model.tracked import changed_keys
from reconciler.model.world import BATTLE_MAPS, PASSING, Observed, Player
from reconciler.plan.census import Census

T = TypeVar("T")

_NO_QUEUES = QueueView()


class _Pass(NamedTuple):
    observed: Observed
    inventory: Inventory
    in_flight: InFlight
    now: float
    erasing: Set[str]

    @property
    def setting(self) -> object:
        """All of the roster and the live view, but for what is followed or read at each pass."""
        roster, live = self.observed.roster, self.observed.live
        return (
            replace(roster, characters={}),
            replace(live, players={}, visits={}, human_seen_at=0, queues=_NO_QUEUES),
            self.erasing,
        )


class Carryover:
    def __init__(self) -> None:
        #: The keys of our bots of which anything has changed since the last pass.
        self.changed: set[str] = set()
        #: By pool, with None for identities: counts changes to members' records, rows and standing.
        self.revisions: Counter[AnyPool | None] = Counter()
        self._kept: dict[object, Any] = {}
        self._begun: tuple[_Pass, Census] | None = None
        self._finished: tuple[_Pass, Census] | None = None

    def begin(
        self, observed: Observed, inventory: Inventory, in_flight: InFlight, now: float
    ) -> Census:
        erasing = {key for key, kind in in_flight.operations.items() if kind == "delete"}
        this = _Pass(observed, inventory, in_flight, now, erasing.union(inventory.restoring))
        last, self._finished, self.changed = self._finished, None, set()
        if last and self._catch_up(last[1], last[0], this):
            census = last[1]
        else:
            self._kept.clear()
            census = Census(inventory.bots.values(), observed, this.erasing)
        self._begun = this, census
        return census

    def finish(self) -> None:
        """Every stage has seen `changed`. A pass that ends without this leaves nothing."""
        self._finished = self._begun

    def kept(self, kind: Callable[[], T]) -> T:
        """A stage's own state, which is new whenever a pass starts from scratch."""
        if kind not in self._kept:
            self._kept[kind] = kind()
        found: T = self._kept[kind]
        return found

    def _catch_up(self, census: Census, last: _Pass, this: _Pass) -> bool:
        """False if it can't be done, which may leave the census half revised."""
        old, new = last.observed, this.observed
        bots = changed_keys(last.inventory.bots, this.inventory.bots)
        days = changed_keys(last.inventory.days, this.inventory.days)
        rows = changed_keys(old.roster.characters, new.roster.characters)
        players = changed_keys(old.live.players, new.live.players)
        duties = changed_keys(last.in_flight.duties, this.in_flight.duties)
        if bots is None or days is None or rows is None or players is None or duties is None:
            return False
        if this.now < last.now or this.setting != last.setting:
            return False
        if not census.follow(
            new, {key: this.inventory.bots.get(key) for key in bots}, rows, players
        ):
            return False
        moved = (
            guid
            for guid in players
            if _standing(old.live.players.get(guid)) != _standing(new.live.players.get(guid))
        )
        revised = [*bots, *census.keys_of(rows), *census.keys_of(moved)]
        self.revisions.update(census.owned[key].pool for key in revised)
        self.changed.update(revised, days, census.keys_of(players), census.keys_of(duties))
        return True


def _standing(player: Player | None) -> Player | None:
    """Without what changes all day long, and has no bearing on who is to be online."""
    return player and player._replace(
        map=player.map in BATTLE_MAPS, zone=0, flags=player.flags & ~PASSING
    )
