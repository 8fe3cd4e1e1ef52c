"""Settings of Playerbots that fight ours, and adopted bots that it has taken back."""

from collections.abc import Iterator, Sequence

from realmctl.doctor.findings import Finding, failure, ok, warning
from realmctl.setup.server import Server, how_to_set
from reconciler.game.playerbots import account_prefix, random_bot_limit
from reconciler.model.inventory import Bot
from reconciler.model.realm import Realm
from reconciler.plan.adoption import RANDOM_BOTS_OFF, GameAccount, RandomBotManager
from reconciler.render.adoption import some

#: How the names of the accounts that realmctl makes begin.
_OUR_ACCOUNTS = "rc"
_COMMAND_PORT = 8888


def check_settings(server: Server, realm: Realm | None, has_adopted: bool) -> Iterator[Finding]:
    config = server.config

    def fix(key: str, value: str) -> str:
        return how_to_set(server, [(f"AiPlayerbot.{key}", value)])

    def is_on(key: str, default: bool = False) -> bool:
        return config.flag(f"AiPlayerbot.{key}", default)

    if not is_on("Enabled", True):
        message = "Playerbots is switched off, so no bot can log in"
        yield failure("playerbots.off", message, fix("Enabled", "1"))
    prefix = account_prefix(config)
    if _OUR_ACCOUNTS.startswith(prefix.lower()):
        message = f"the random-bot prefix {prefix!r} also matches the accounts that realmctl makes"
        yield failure("playerbots.prefix", message, fix("RandomBotAccountPrefix", "rndbot"))
    if is_on("DeleteRandomBotAccounts"):
        yield (failure if has_adopted else warning)(
            "playerbots.deletes_accounts",
            f"the worldserver's next start ERASES every account that starts with {prefix}, "
            "adopted characters included",
            fix("DeleteRandomBotAccounts", "0"),
        )
    if is_on("DisabledWithoutRealPlayer") and is_on("RandomBotAutologin", True):
        message = "Playerbots logs out every bot, ours too, once the last human has left"
        yield failure("playerbots.logs_out", message, fix("DisabledWithoutRealPlayer", "0"))
    if is_on("RandomBotFixedLevel"):
        message = "RandomBotFixedLevel stops our bots from gaining XP too"
        yield warning("playerbots.fixed_level", message, fix("RandomBotFixedLevel", "0"))
    if not is_on("IncrementalGearInit", True):
        message = "with IncrementalGearInit off, maintenance can't fill an empty gear slot"
        yield warning("playerbots.no_gear", message, fix("IncrementalGearInit", "1"))
    wanted = sum(pool.target for pool in realm.pools.values()) if realm else 0
    flights = "RpgStatusProbWeight.TravelFlight"
    if wanted and config.integer(f"AiPlayerbot.{flights}", 15):
        message = "questing bots take flights out of the zone that their day plan gives them"
        yield warning("playerbots.flights", message, fix(flights, "0"))
    yield _random_bots(server, wanted)
    yield _command_port(server)


def check_adopted(
    manager: RandomBotManager, adopted: Sequence[tuple[Bot, GameAccount]], server: Server | None
) -> Iterator[Finding]:
    claims = {bot.name: manager.claim_on(bot.guid, account) for bot, account in adopted}
    for claim in sorted({claim for claim in claims.values() if claim}):
        names = sorted(name for name, each in claims.items() if each == claim)
        yield failure(
            "playerbots.took_back",
            f"adopted, and yet {claim.reason}: {some(names)}",
            f"`realmctl release` them, or {how_to_set(server, claim.settings)}",
        )


def _random_bots(server: Server, wanted: int) -> Finding:
    limit = random_bot_limit(server.config)
    if not limit:
        return ok("playerbots.random_bots", "random bots are off")
    if not wanted:
        return ok("playerbots.random_bots", f"up to {limit} random bots run; realmctl leaves them")
    return warning(
        "playerbots.shared_limit",
        f"our {wanted} bots count towards MaxRandomBots, {limit}, so fewer random bots log in",
        f"to have both in full, add {wanted} to MinRandomBots and MaxRandomBots. To have only "
        f"ours, {how_to_set(server, RANDOM_BOTS_OFF)}",
    )


def _command_port(server: Server) -> Finding:
    key = "AiPlayerbot.CommandServerPort"
    port = server.config.integer(key, _COMMAND_PORT)
    if not port:
        return ok("playerbots.port", "its command port is closed")
    if server.container and not server.container.published(port):
        return ok("playerbots.port", f"its command port, {port}, is not published by Docker")
    message = f"its command port, {port}, answers on every interface and asks for no password"
    return warning("playerbots.open_port", message, how_to_set(server, [(key, "0")]))
