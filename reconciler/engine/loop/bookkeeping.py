"""The actions that change only the store. Each is done, and journalled, in one transaction."""

from reconciler.engine.loop.session import Session
from reconciler.model import actions as a
from reconciler.model.inventory import Account, Bot
from reconciler.model.journal import Json, State
from reconciler.model.profile import Profile
from reconciler.plan.desired import DesiredState, parse_declared
from reconciler.plan.generate.profiles import revise_profile
from reconciler.store import state


def redeclare(
    session: Session, desired: DesiredState, action: a.Redeclare, bot: Bot, profile: Profile
) -> None:
    ledger = session.ledger
    before, after = parse_declared(bot), desired.written(bot)
    revised = revise_profile(profile, action.blueprint, before, after, desired.catalog)
    ledger.changes.profiles[bot.key] = revised.to_json()
    owed = bot.owed | action.owed
    ledger.put_bot(
        bot._replace(blueprint=action.blueprint, declared=desired.declared(bot), owed=owed)
    )
    if revised != profile:
        ledger.put_day(bot.key, None)
        session.live.revise_duty(bot.guid or 0, doing=None)
    _record(session, action, action.before, action.after)


def keep_profile(session: Session, bot: Bot, profile: Profile) -> None:
    """Stores it, and takes its level for the bot's own."""
    session.ledger.changes.profiles[bot.key] = profile.to_json()
    session.ledger.put_bot(bot._replace(blueprint=bot.blueprint._replace(level=profile.level)))


def retire(session: Session, action: a.Retire, bot: Bot) -> None:
    session.ledger.put_bot(bot._replace(retired=True))
    session.ledger.put_day(bot.key, None)
    _record(session, action, {"retired": False}, {"retired": True})


def edit_zone(session: Session, action: a.EditZone) -> None:
    edits = {**session.ledger.inventory.zones, str(action.zone): action.edit}
    zones = {zone: edit for zone, edit in edits.items() if edit}
    session.ledger.revise(zones=zones)
    session.ledger.set_state(state.ZONES, zones)
    _record(session, action, action.before, action.after)


def forget(session: Session, action: a.Forget) -> None:
    bot = session.ledger.bots[action.key]
    if op := session.busy.get(bot.key):
        session.link.withdraw(lambda parcel: parcel.message["id"] == op.id)
        session.close(op, State.FAILED, "its character is gone")
    session.ledger.remove_bot(bot.key)
    session.backoff.forget(bot.key)
    _record(session, action, {**bot.target, "created": bot.created}, None)


def acknowledge(session: Session, action: a.Acknowledge) -> None:
    # What is on it was made by a store that we don't have, so it takes no new character.
    session.ledger.put_account(Account(action.name, action.account, None))
    _record(session, action, None, {"account": action.account})


def _record(session: Session, action: a.Action, before: Json | None, after: Json | None) -> None:
    session.ledger.record(session.entry_for(action, before, after)._replace(state=State.SUCCEEDED))
    session.outdated = True
