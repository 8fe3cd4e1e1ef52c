"""Released functions that the project has no more use for, in terms of what replaced them."""

from collections.abc import Iterable

from reconciler.engine.loop.dispatch import Dispatch
from reconciler.engine.loop.session import Session
from reconciler.engine.operations.base import Declined, Send
from reconciler.game.dump import UnexpectedTable
from reconciler.model import actions as a
from reconciler.model.catalog import Faction, Point, Zone
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json, State
from reconciler.model.profile import Profile
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.dice import Dice, derive
from reconciler.plan.generate.places import landing_points
from reconciler.plan.safety.holding import applied_state


def _start(session: Session, action: a.Action, desired: DesiredState | None = None) -> None:
    desired = desired or session.desired or applied_state(session.ledger.inventory.applied)
    Dispatch(session, desired, [action], gap_ms=0).run()


def redeclare(
    session: Session, desired: DesiredState, action: a.Redeclare, bot: Bot, profile: Profile
) -> None:
    session.ledger.changes.profiles[bot.key] = profile.to_json()
    _start(session, action, desired)


def keep_profile(session: Session, bot: Bot, profile: Profile) -> None:
    session.ledger.put_profile(bot, profile)


def retire(session: Session, action: a.Retire, bot: Bot) -> None:
    _start(session, action)


def edit_zone(session: Session, action: a.EditZone) -> None:
    _start(session, action)


def forget(session: Session, action: a.Forget) -> None:
    _start(session, action)


def acknowledge(session: Session, action: a.Acknowledge) -> None:
    _start(session, action)


def reserve(session: Session, desired: DesiredState, action: a.Create) -> tuple[Json, Json] | None:
    started = session.handlers.of_action(action).start(action, session.batch([action], desired))
    if isinstance(started, Send):
        return {"kind": action.needs, **started.message}, started.after or {}
    if isinstance(started, Declined) and started.state is State.FAILED:
        raise UnexpectedTable(started.detail)
    return None


def bind_reserved(session: Session, bots: Iterable[Bot]) -> None:
    session.outdated |= session.reservations.bind(bots)


def landing_point(zone: Zone, faction: Faction, intent: str, seed: int) -> Point:
    return Dice(derive(seed, "landing")).choice(landing_points(zone, faction, intent, None))
