"""The named values in `realmctl_state`, and how those with a shape are read and written."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection

from reconciler.model.artifact import Revision
from reconciler.model.inventory import Applied, Inventory, Recent
from reconciler.model.journal import Json
from reconciler.model.parties import STORED_AS, Party
from reconciler.model.pool_memory import PoolMemory
from reconciler.model.queues import QueueView
from reconciler.model.restoration import Restoration
from reconciler.model.teams import Answers, Summons
from reconciler.model.world import Live, Player, Visit
from reconciler.store import reads

#: `id`, `mode` and `database`: which realm this store belongs to.
REALM = "realm"
ORDINALS = "ordinals"
#: `digest` and `revision` of the last realm that passed the guards.
APPLIED = "applied"
#: That realm's JSON, and where in its files each identity and pool was written.
APPLIED_REALM = "applied_realm"
APPLIED_PLACES = "applied_places"
ZONES = "zones"
HELD = "held"
#: What recent changes have added up to, for the guards.
RECENT = "recent"
#: `at`, when the script was last heard; `lost`, whether it then fell silent; and the `run`.
SIGHTING = "sighting"
#: The outages and faults that are journalled and not over yet.
INCIDENTS = "incidents"
#: `holder` and `connection`: the MySQL connection by which CONTROLLER took the lock.
LOCK = "lock"
HOOKS = "hooks"
#: By team: which members have had their turn at its summons.
ANSWERS = "summons_answers"
#: A `PoolMemory`.
POOLS = "pools"
#: Before the key of each bot that is being restored.
RESTORE = "restore:"
#: What the Lua bridge last confirmed: `realm_id`, `protected`, `always_protected`, `hooks`,
#: and `empty_since`, which is null while a human is online.
BRIDGE = "bridge"
#: Who holds the lock. It is still there if the holder died.
CONTROLLER = "controller"
#: `at` and `status`, saved every few seconds by a running controller.
HEARTBEAT = "heartbeat"
LIVE = "live"
#: No routine journal entry is older than this.
EXPIRED_UNTIL = "expired_until"

# Commands reach the service through these.
CONTROL = "control:"
SUSPENDED = f"{CONTROL}suspended"
RELOAD = f"{CONTROL}reload"
#: Counts the controller's changes to the inventory, so that it can tell a restore under its feet.
SERIAL = f"{CONTROL}serial"
APPROVAL = f"{CONTROL}approval:"
SUMMONS = f"{CONTROL}summons:"

HEARTBEAT_FRESH_S = 15


class Controls(NamedTuple):
    #: Who suspended the realm.
    suspended: str | None = None
    reload: bool = False
    approvals: frozenset[str] = frozenset()
    serial: int = 0
    #: By team.
    summons: Mapping[str, Summons] = {}


def controls(db: Connection) -> Controls:
    rows = reads.state_under(db, CONTROL)
    approvals = (name.removeprefix(APPROVAL) for name in rows if name.startswith(APPROVAL))
    summons = {
        name.removeprefix(SUMMONS): Summons(*value)
        for name, value in rows.items()
        if name.startswith(SUMMONS)
    }
    serial = rows.get(SERIAL, 0)
    return Controls(rows.get(SUSPENDED), RELOAD in rows, frozenset(approvals), serial, summons)


def inventory(db: Connection, *, with_days: bool) -> Inventory:
    parties = map(Party.from_stored, reads.state_under(db, STORED_AS).values())
    restoring = reads.state_under(db, RESTORE).values()
    values = reads.state(db, ORDINALS, ZONES, HELD, HOOKS)
    return Inventory(
        bots=reads.bots(db),
        accounts=reads.accounts(db),
        ordinals=values.get(ORDINALS, {}),
        days=reads.days(db) if with_days else {},
        applied=applied(db),
        zones=values.get(ZONES, {}),
        approvals=(asked := controls(db)).approvals,
        summons=asked.summons,
        answers={
            team: Answers(*each) for team, each in reads.state(db, ANSWERS).get(ANSWERS, {}).items()
        },
        held=values.get(HELD),
        recent=_recent(reads.state(db, RECENT).get(RECENT)),
        hooks=_hooks(values.get(HOOKS, ())),
        pool_memory=PoolMemory.from_stored(reads.state(db, POOLS).get(POOLS)),
        restoring={job["key"]: Restoration(**job) for job in restoring},
        parties={party.id: party for party in parties},
    )


def applied(db: Connection) -> Applied | None:
    values = reads.state(db, APPLIED, APPLIED_REALM)
    return Applied(values[APPLIED]["digest"], values[APPLIED_REALM]) if values else None


def applied_revision(db: Connection) -> Revision | None:
    value = reads.state(db, APPLIED).get(APPLIED)
    return Revision(**value["revision"]) if value else None


def confirmed_value(live: Live, realm_id: int | None) -> Json:
    return {
        "realm_id": realm_id,
        "empty_since": None if live.humans else live.human_seen_at,
        "protected": sorted(live.protected),
        "always_protected": sorted(live.always_protected),
        "hooks": sorted(map(list, live.hooks)),
        "game_events": None if live.game_events is None else sorted(live.game_events),
        "operations": list(live.operations or ()),
    }


def live_value(live: Live) -> Json:
    return {
        "players": list(live.players.values()),
        "visits": list(live.visits.items()),
        "human_seen_at": live.human_seen_at,
        "can_log_in": live.can_log_in,
        "can_protect": live.can_protect,
        "script": live.script,
        "operations": live.operations,
        "queues": live.queues.as_json(),
    }


def live_from(confirmed: Json, saved: Json, *, from_bridge: bool) -> Live:
    game_events = confirmed.get("game_events")
    return Live(
        players={row[0]: Player._make(row) for row in saved["players"]},
        protected=frozenset(confirmed.get("protected", ())),
        always_protected=frozenset(confirmed.get("always_protected", ())),
        hooks=_hooks(confirmed.get("hooks", ())),
        visits={zone: Visit._make(visit) for zone, visit in saved.get("visits", ())},
        human_seen_at=saved["human_seen_at"],
        from_bridge=from_bridge,
        can_log_in=saved.get("can_log_in", True),
        can_protect=saved.get("can_protect", True),
        script=saved.get("script"),
        queues=QueueView.of(saved.get("queues", {})),
        game_events=None if game_events is None else frozenset(game_events),
        operations=tuple(saved["operations"]) if saved.get("operations") else None,
        # A release that didn't record them had a script with none that are asked of this.
        last_operations=tuple(confirmed.get("operations", ())) if "realm_id" in confirmed else None,
    )


def fresh_status(db: Connection, now: float) -> Json | None:
    """The status that a running controller has saved, if there is one."""
    beat = reads.state(db, HEARTBEAT).get(HEARTBEAT)
    return beat["status"] if beat and abs(now - beat["at"]) < HEARTBEAT_FRESH_S else None


def recent_value(recent: Recent) -> Json:
    sets = {"deleted": sorted(recent.deleted), "irreversible": sorted(recent.irreversible)}
    return recent._asdict() | sets


def _recent(value: Json | None) -> Recent | None:
    if value is None:
        return None
    realms = tuple(map(Applied._make, value["realms"]))
    deleted, irreversible = frozenset(value["deleted"]), frozenset(value["irreversible"])
    return Recent(value["changed_at"], realms, deleted, irreversible, value["rotated"])


def _hooks(pairs: Any) -> frozenset[tuple[str, int]]:
    return frozenset((family, event) for family, event in pairs)
