"""Settings of Playerbots that fight ours, and adopted bots that it has taken back."""

from collections.abc import Iterator, Sequence

from realmctl.doctor.findings import Finding, failure, ok, skipped, warning
from realmctl.setup.server import Server, how_to_set_playerbots
from reconciler.game.playerbots import account_prefix, random_bot_limit
from reconciler.game.playerbots_settings import NEW_PREFIX
from reconciler.model.inventory import Bot
from reconciler.model.realm import Realm
from reconciler.plan.population.adoption import RANDOM_BOTS_OFF, GameAccount, RandomBotManager
from reconciler.render.adoption import EMPTY_QUEUES, some

#: How the names of the accounts that realmctl makes begin.
_OUR_ACCOUNTS = "rc"
_COMMAND_PORT = 8888


def check_settings(server: Server, realm: Realm | None, has_adopted: bool) -> Iterator[Finding]:
    config, playerbots = server.config, server.playerbots

    def fix(name: str, value: str) -> str:
        return how_to_set_playerbots(server, [(name, value)])

    def is_on(name: str, default: bool = False) -> bool:
        return playerbots.flag(name, default)

    if absence := playerbots.absence():
        yield skipped("playerbots.unconfigured", absence)
    if not playerbots.is_present:
        # What Docker publishes doesn't depend on the settings.
        if server.container:
            yield _command_port(server)
        return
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
    if playerbots.prefix != NEW_PREFIX and not is_on("IncrementalGearInit", True):
        message = "with IncrementalGearInit off, maintenance can't fill an empty gear slot"
        yield warning("playerbots.no_gear", message, fix("IncrementalGearInit", "1"))
    wanted = sum(pool.target for pool in realm.pools.values()) if realm else 0
    flights = "RpgStatusProbWeight.TravelFlight"
    if wanted and playerbots.integer(flights, 15):
        message = "questing bots take flights out of the zone that their day plan gives them"
        yield warning("playerbots.flights", message, fix(flights, "0"))
    written = (*realm.identities.values(), *realm.recipes.values()) if realm else ()
    if any(each.guild for each in written) and is_on("AllowGuildBots", True):
        message = (
            "a guildmate can log in an offline bot of ours as an alt of their own, and then take "
            "its gold"
        )
        yield warning("playerbots.guild_alts", message, fix("AllowGuildBots", "0"))
    yield from _random_bots(server, realm, wanted)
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
            f"`realmctl release` them, or {how_to_set_playerbots(server, claim.settings)}",
        )


def _random_bots(server: Server, realm: Realm | None, wanted: int) -> Iterator[Finding]:
    limit = random_bot_limit(server.config)
    if not limit:
        yield ok("playerbots.random_bots", "random bots are off")
    elif not wanted:
        yield ok("playerbots.random_bots", f"up to {limit} random bots run; realmctl leaves them")
    else:
        yield warning(
            "playerbots.shared_limit",
            f"our {wanted} bots count towards MaxRandomBots, {limit}, so fewer random bots log in",
            f"to have both in full, add {wanted} to MinRandomBots and MaxRandomBots. To have only "
            f"ours, {how_to_set_playerbots(server, RANDOM_BOTS_OFF)}",
        )
    if wanted or not limit:
        yield from check_queues(realm)


def check_queues(realm: Realm | None) -> Iterator[Finding]:
    """For a realm whose random bots are off, or may be soon."""
    if not (realm and realm.queues.dungeon_finder and realm.queues.battlegrounds):
        yield warning("playerbots.queues", EMPTY_QUEUES, None)


def _command_port(server: Server) -> Finding:
    name = "CommandServerPort"
    port = server.playerbots.integer(name, _COMMAND_PORT)
    if not port:
        return ok("playerbots.port", "its command port is closed")
    if server.container and not server.container.published(port):
        return ok("playerbots.port", f"its command port, {port}, is not published by Docker")
    message = f"its command port, {port}, answers on every interface and asks for no password"
    return warning("playerbots.open_port", message, how_to_set_playerbots(server, [(name, "0")]))
