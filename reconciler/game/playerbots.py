"""Reads what Playerbots' random-bot manager has a claim on.

Its database is the evidence, since an edited .conf file means nothing until a restart. Each start
clears the `add` events, and with `MaxRandomBots = 0` it unassigns the random-bot accounts too.
"""

from sqlalchemy import column, select, table

from reconciler.database import Database
from reconciler.game.conf import ServerConfig
from reconciler.plan.adoption import RandomBotManager

DEFAULT_PREFIX = "rndbot"

_events = table("playerbots_random_bots", column("bot"), column("event"))
_types = table("playerbots_account_type", column("account_id"), column("account_type"))


def account_prefix(config: ServerConfig) -> str:
    return config.text("AiPlayerbot.RandomBotAccountPrefix", DEFAULT_PREFIX)


def random_bot_limit(config: ServerConfig) -> int:
    """0 when the manager is switched off."""
    runs = all(config.flag(f"AiPlayerbot.{key}", True) for key in ("Enabled", "RandomBotAutologin"))
    return config.integer("AiPlayerbot.MaxRandomBots", 500) if runs else 0


def read_manager(playerbots: Database, config: ServerConfig | None) -> RandomBotManager:
    with playerbots.reading() as db:
        chosen = set(db.scalars(select(_events.c.bot).where(_events.c.event == "add")))
        types: dict[int, int] = dict(db.execute(select(_types)).all())
    if config is None:
        return RandomBotManager.of(chosen, types, DEFAULT_PREFIX, configured_on=False)
    return RandomBotManager.of(chosen, types, account_prefix(config), random_bot_limit(config) > 0)
