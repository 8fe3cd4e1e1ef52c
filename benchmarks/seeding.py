"""Writes in bulk the rows and the store that hours of `serve` would leave of a realm."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime

from sqlalchemy import text

from reconciler.database import Database
from reconciler.engine.state.observe import look
from reconciler.game.accounts import CHARACTERS_PER_ACCOUNT, mark_for
from reconciler.game.rows import Game
from reconciler.model.actions import Create
from reconciler.model.catalog import RACES
from reconciler.model.day import Day
from reconciler.model.inventory import Account, Bot, ordinal_of
from reconciler.model.world import BOT, Player
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.profiles import make_profile
from reconciler.plan.routine.days import plan_day
from reconciler.store import schema, state
from reconciler.store.changes import Changes
from reconciler.store.store import Store, new_realm
from simulator.databases import TABLES, Databases

#: The benchmarks' clocks start here: late in the day, after the hour's moves and before midnight.
EVENING = datetime(2027, 1, 4, 23, 20, tzinfo=UTC).timestamp()
MIDNIGHT = datetime(2027, 1, 5, tzinfo=UTC).timestamp()


@contextmanager
def opened(databases: Databases) -> Iterator[tuple[Game, Store]]:
    characters = Database(databases.characters_url, "REALMCTL_CHARACTERS_DB")
    game = Game(Database(databases.auth_url, "REALMCTL_AUTH_DB"), characters)
    try:
        yield game, Store(characters)
    finally:
        game.close()


def seed(databases: Databases, desired: DesiredState, *, living: bool = True) -> list[Player]:
    """Everyone is online. With `living` each has a profile and a day, which `diff` never reads."""
    with opened(databases) as (game, store):
        plan = look(game, store, EVENING).plan(desired)
        realm = new_realm(game.characters, game.mode())
        changes = Changes(state={state.REALM: realm, **_applied(desired)})
        bots = list(_bots(desired, [x for x in plan.actions if isinstance(x, Create)]))
        players = [_record(changes, desired, bot, living) for bot in bots]
        changes.state[state.ORDINALS] = {bot.pool: ordinal_of(bot.key) for bot in bots if bot.pool}
        schema.migrate(store.database)
        store.save(changes)
        mark = mark_for(realm["id"], game.characters.name)
    secret = {"salt": bytes(32), "verifier": bytes(32), "reg_mail": mark}
    accounts = filter(None, changes.accounts.values())
    databases.insert("account", *({"id": a.id, "username": a.name, **secret} for a in accounts))
    _insert_characters(databases, bots, players)
    return players


def _applied(desired: DesiredState) -> dict[str, object]:
    return {
        state.APPLIED: {"digest": desired.digest, "revision": asdict(desired.artifact.revision)},
        state.APPLIED_REALM: desired.realm_json,
    }


def _bots(desired: DesiredState, creates: list[Create]) -> Iterator[Bot]:
    creates.sort(key=lambda create: RACES[create.blueprint.race].faction)
    for index, create in enumerate(creates):
        account = 1 + index // CHARACTERS_PER_ACCOUNT
        created = int(EVENING) - 3600 + index % CHARACTERS_PER_ACCOUNT
        bot = Bot(create.key, create.pool, create.blueprint, account, created, guid=index + 1)
        yield bot._replace(declared=desired.declared(bot))


def _record(changes: Changes, desired: DesiredState, bot: Bot, living: bool) -> Player:
    name, level = f"RCBENCH{bot.account:06}", bot.blueprint.level
    changes.accounts[name] = Account(name, bot.account, bot.faction)
    changes.bots[bot.key] = bot
    zone = desired.catalog[RACES[bot.blueprint.race].home_zone]
    if living:
        evening = desired.local(EVENING)
        date = evening.date().isoformat()
        profile = make_profile(bot.blueprint, desired.written(bot), desired.catalog)
        slots = plan_day(profile, date, desired.catalog, level=level)
        changes.profiles[bot.key] = profile.to_json()
        changes.days[bot.key] = Day(date, desired.day_basis, slots)
        zone = desired.catalog[slots[evening.hour].zone]
    return Player(
        bot.guid or 0, bot.account, bot.name, level, zone.map, zone.parent or zone.id, BOT, 0
    )


def _insert_characters(databases: Databases, bots: list[Bot], players: list[Player]) -> None:
    rows = [
        {
            **{
                name: getattr(player, name) for name in ("guid", "account", "name", "level", "zone")
            },
            "race": bot.blueprint.race,
            "class": bot.blueprint.class_id,
            "gender": bot.blueprint.gender,
            "creation_date": datetime.fromtimestamp(bot.created, UTC).replace(tzinfo=None),
            "online": 1,
            "taximask": "",
            "innTriggerId": 0,
        }
        for bot, player in zip(bots, players, strict=True)
    ]
    with databases.engine_of("characters").begin() as db:
        db.execute(text("SET time_zone = '+00:00'"))
        db.execute(TABLES["characters"].insert(), rows)
