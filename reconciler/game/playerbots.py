"""Reads what Playerbots' random-bot manager has a claim on.

Its database is the evidence, since an edited .conf file means nothing until a restart. Each start
clears the `add` events, and with `MaxRandomBots = 0` it unassigns the random-bot accounts too.
"""

from dataclasses import replace

from sqlalchemy import column, select, table

from reconciler.database import Database
from reconciler.game.conf import ServerConfig
from reconciler.game.playerbots_settings import PlayerbotsSettings
from reconciler.plan.population.adoption import RandomBotManager

DEFAULT_PREFIX = "rndbot"

_events = table("playerbots_random_bots", column("bot"), column("event"))
_types = table("playerbots_account_type", column("account_id"), column("account_type"))


def account_prefix(config: ServerConfig) -> str:
    return PlayerbotsSettings.of(config).text("RandomBotAccountPrefix", DEFAULT_PREFIX)


def random_bot_limit(config: ServerConfig) -> int:
    """0 when the manager is switched off."""
    settings = PlayerbotsSettings.of(config)
    runs = all(settings.flag(name, True) for name in ("Enabled", "RandomBotAutologin"))
    return settings.integer("MaxRandomBots", 500) if runs else 0


def read_manager(playerbots: Database, config: ServerConfig | None) -> RandomBotManager:
    with playerbots.reading() as db:
        chosen = set(db.scalars(select(_events.c.bot).where(_events.c.event == "add")))
        types: dict[int, int] = dict(db.execute(select(_types)).all())
    prefix = account_prefix(config) if config else DEFAULT_PREFIX
    manager = RandomBotManager.of(chosen, types, prefix, bool(config and random_bot_limit(config)))
    return replace(
        manager, erasing_key=PlayerbotsSettings.of(config).key("DeleteRandomBotAccounts")
    )
