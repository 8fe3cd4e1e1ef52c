"""Making a character: reserve account, name and creation date; send the dump; find the row.

The server queues the insert, alters a taken name silently and has no unique index on names. So a
row is recognised by its account and creation date alone, and "not seen yet" proves nothing.
"""

from collections.abc import Iterable

from reconciler.engine.loop.session import Session
from reconciler.game.accounts import CHARACTERS_PER_ACCOUNT, account_name, ensure_account
from reconciler.game.dump import CreationDate, creation_date
from reconciler.model.actions import Create, Rotate
from reconciler.model.catalog import CLASSES, RACES, Faction
from reconciler.model.day import Intent
from reconciler.model.inventory import FIRST_LOGIN, Account, Bot, ordinal_of
from reconciler.model.journal import Json
from reconciler.model.profile import Profile
from reconciler.model.world import Character
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.looks import looks
from reconciler.plan.generate.places import birthplaces
from reconciler.plan.generate.profiles import make_profile
from reconciler.store import state


def reserve(session: Session, desired: DesiredState, action: Create) -> tuple[Json, Json] | None:
    """The `create` message and what to journal of it; None if the name has just been taken."""
    blueprint, ledger = action.blueprint, session.ledger
    if holders := session.game.named(blueprint.name):
        session.characters.update((row.guid, row) for row in holders)
        return None
    account, account_id, dates = _seat(session, RACES[blueprint.race].faction)
    created = creation_date(session.game.characters, session.now, dates)
    bot = Bot(
        action.key,
        action.pool,
        blueprint,
        account_id,
        created.unix,
        owed=FIRST_LOGIN,
        run=session.roster.run,
        replaces=action.replaces if isinstance(action, Rotate) else None,
    )
    profile = make_profile(blueprint, desired.written(bot), desired.catalog)
    dump = _dump(session, desired, bot, profile, created)
    ledger.put_bot(bot._replace(declared=desired.declared(bot)))
    ledger.put_day(bot.key, None)
    ledger.changes.profiles[bot.key] = profile.to_json()
    if bot.pool and ordinal_of(bot.key) > ledger.inventory.ordinals.get(bot.pool, 0):
        ordinals = {**ledger.inventory.ordinals, bot.pool: ordinal_of(bot.key)}
        ledger.revise(ordinals=ordinals)
        ledger.set_state(state.ORDINALS, ordinals)
    after = {
        "name": bot.name,
        "race": RACES[blueprint.race].name,
        "class": CLASSES[blueprint.class_id].name,
        "level": blueprint.level,
        "account": account,
    }
    return {"kind": "create", "account": account, "name": bot.name, "dump": dump}, after


def bind_reserved(session: Session, bots: Iterable[Bot]) -> None:
    """Gives each reservation the guid of its row, if that has appeared."""
    reserved = {(bot.account, bot.created): bot for bot in bots if bot.guid is None}
    rows = session.game.on_accounts({account for account, _ in reserved})
    for row in sorted(rows):
        if bot := reserved.pop((row.account, row.created), None):
            session.characters[row.guid] = row
            session.ledger.put_bot(bot.bound_to(row))
            session.outdated = True


def _seat(session: Session, faction: Faction) -> tuple[str, int, set[int]]:
    """An account of ours with room, and the creation dates that are taken on it."""
    ledger = session.ledger
    while True:
        name, account_id = _account_with_room(session, faction)
        rows = session.game.on_accounts([account_id])
        ours = [ledger.bots[other] for other in ledger.keys_on[account_id]]
        if account_name(session.game.auth, account_id) == name and _all_ours(rows, ours):
            return name, account_id, {bot.created for bot in ours}
        session.spoiled_accounts.add(account_id)


def _all_ours(rows: Iterable[Character], bots: Iterable[Bot]) -> bool:
    dates = {bot.created for bot in bots}
    return all(row.created in dates for row in rows)


def _account_with_room(session: Session, faction: Faction) -> tuple[str, int]:
    ledger = session.ledger
    for name, account_id, side in reversed(ledger.accounts.values()):
        if side != faction or account_id in session.spoiled_accounts:
            continue
        if account_id is None:
            return _open_account(session, name, faction)
        if len(ledger.keys_on[account_id]) < CHARACTERS_PER_ACCOUNT:
            return name, account_id
    return _open_account(session, _new_account_name(session, faction), faction)


def _new_account_name(session: Session, faction: Faction) -> str:
    number = len(session.ledger.accounts) + 1
    return f"RC{session.store_id[:6]}{faction[0]}{number:06}".upper()


def _open_account(session: Session, name: str, faction: Faction) -> tuple[str, int]:
    # The auth database is no part of the store's transaction. Recorded first, an account that a
    # crash leaves behind is found again by name, and isn't taken for the sign of a restored backup.
    session.ledger.put_account(Account(name, None, faction))
    session.commit()
    account_id = ensure_account(
        session.game.auth, name, session.mark, session.game.characters.place
    )
    session.ledger.put_account(Account(name, account_id, faction if account_id else None))
    return (name, account_id) if account_id else _account_with_room(session, faction)


def _dump(
    session: Session, desired: DesiredState, bot: Bot, profile: Profile, date: CreationDate
) -> str:
    blueprint = bot.blueprint
    zone, points = birthplaces(profile, desired.catalog)
    at = session.seating.promise(bot.key, points, Intent.TOWN, blueprint.seed)
    features = ("skin", "face", "hairStyle", "hairColor", "facialStyle")
    values = {
        "account": bot.account,
        "name": blueprint.name,
        "race": blueprint.race,
        "class": blueprint.class_id,
        "gender": blueprint.gender,
        "level": blueprint.level,
        **dict(zip(features, looks(blueprint), strict=True)),
        "map": at.seat.point.map,
        "zone": zone,
        "position_x": at.x,
        "position_y": at.y,
        "position_z": at.z,
        "orientation": at.stand[2],
    }
    return session.dump_format.line(values, date)
