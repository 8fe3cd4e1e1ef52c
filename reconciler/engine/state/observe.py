"""Reads a realm without acting on it, whether or not a controller runs or ever has."""

from dataclasses import replace
from typing import NamedTuple

from reconciler.engine.state.sighting import OUT_OF_TOUCH, doubt_of_rows, last_seen
from reconciler.engine.state.strays import with_doubts
from reconciler.game.accounts import mark_pattern
from reconciler.game.rows import Game
from reconciler.model.artifact import Artifact, Revision
from reconciler.model.in_flight import InFlight
from reconciler.model.inventory import Inventory
from reconciler.model.journal import Json
from reconciler.model.plan import Plan
from reconciler.model.realm import Realm
from reconciler.model.sighting import Unseen
from reconciler.model.world import BOT, PAUSED, Live, Observed, Roster
from reconciler.plan.carryover import Carryover
from reconciler.plan.desired import DesiredState
from reconciler.plan.planner import plan
from reconciler.store import reads, state
from reconciler.store.store import Store, belongs_to


class ActualState(NamedTuple):
    """All that a plan needs beside the realm file."""

    mode: str
    observed: Observed
    inventory: Inventory
    in_flight: InFlight
    now: float
    applied_revision: Revision | None = None
    suspended: str | None = None
    #: The running controller's status, if there is one.
    status: Json | None = None

    def plan(self, desired: DesiredState, carryover: Carryover | None = None) -> Plan:
        return plan(desired, self.observed, self.inventory, self.in_flight, self.now, carryover)

    def applied_state(self) -> DesiredState:
        """What is being enforced; where nothing has been applied, a realm that asks for nothing."""
        if self.inventory.applied and self.applied_revision:
            return DesiredState.of_applied(self.inventory.applied, self.applied_revision)
        return DesiredState(Artifact(Realm(version=1), Revision("")))

    def remarks(self) -> list[str]:
        """What a reader should know of where this comes from."""
        found = {
            "SIMULATION: this is not a real realm.": self.mode == "simulation",
            "No service sees the world now, so this goes by the game's saved rows.": (
                not self.observed.live.from_bridge
            ),
            f"{self.suspended} suspended the realm; `realmctl resume` ends that.": self.suspended,
        }
        return [text for text, holds in found.items() if holds]


def read_roster(
    game: Game, inventory: Inventory, store_id: str | None, realm_id: int | None
) -> Roster:
    # A backup from before the first account has lost the store's id too.
    known_id = store_id if inventory.accounts else None
    return game.roster(mark_pattern(known_id, game.characters.name), realm_id, known_id is None)


def look(game: Game, store: Store, now: float) -> ActualState:
    """Needs only SELECT."""
    mode = game.mode()
    if not store.exists():
        roster = read_roster(game, Inventory(), None, None)
        live = live_from_rows({}, roster, Inventory(), now)
        return ActualState(mode, Observed(roster, live), Inventory(), InFlight(), now)
    with store.reading() as db:
        realm = belongs_to(db, store.database, game.characters, mode) or {}
        inventory = state.inventory(db, with_days=False)
        status = state.fresh_status(db, now)
        wanted = (state.BRIDGE, state.SIGHTING, state.INCIDENTS, *([state.LIVE] if status else []))
        values = reads.state(db, *wanted)
        in_flight = InFlight(
            {key: op.entry.kind for op in reads.open_operations(db) for key in op.subjects}
        )
        revision, suspended = state.applied_revision(db), state.controls(db).suspended
    confirmed = values.get(state.BRIDGE, {})
    roster = read_roster(game, inventory, realm.get("id"), confirmed.get("realm_id"))
    # A running controller may have made more since the inventory was read, and has looked itself.
    if status is None or status["stall"]:
        roster = with_doubts(roster, game, inventory, store.reading)
    if saved := values.get(state.LIVE):
        live = state.live_from(confirmed, saved, from_bridge=True)
    else:
        live = live_from_rows(confirmed, roster, inventory, now)
        live = replace(live, unseen=_unseen(roster, values, status, now))
    return ActualState(
        mode, Observed(roster, live), inventory, in_flight, now, revision, suspended, status
    )


def _unseen(roster: Roster, values: Json, status: Json | None, now: float) -> Unseen | None:
    sighting = values.get(state.SIGHTING)
    if status is None:
        return doubt_of_rows(roster, sighting, values.get(state.INCIDENTS, {}), now)
    bridge = next(each for each in status["conditions"] if each["type"] == "BridgeConnected")
    return None if bridge["status"] else Unseen(OUT_OF_TOUCH, last_seen(sighting, roster))


def live_from_rows(confirmed: Json, roster: Roster, inventory: Inventory, now: float) -> Live:
    """Rows can't tell a bot from a human, so ours are taken for bots and all others for humans."""
    flags = {bot.guid: BOT | PAUSED * bot.paused for bot in inventory.bots.values()}
    players = [
        (c.guid, c.account, c.name, c.level, 0, c.zone, flags.get(c.guid, 0), c.guild)
        for c in roster.characters.values()
        if c.online
    ]
    return state.live_from(
        confirmed,
        {"players": players, "human_seen_at": confirmed.get("empty_since") or now},
        from_bridge=False,
    )
