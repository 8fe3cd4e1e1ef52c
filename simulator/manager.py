"""Playerbots' random bot manager: logging bots in and out."""

from simulator import combat, guilds, inventory, lifecycle, persistence, playerbots, social
from simulator.dbqueue import delete, update
from simulator.entities import NO_XP_GAIN, BotAI, Player, World
from simulator.templates import TABARD

LOGIN_MS = 10
CROWDING_MS = 10_000


def add_bot(world: World, guid: int) -> None:
    """`AddPlayerBot`: anyone's character, no result, and blind to a player between maps."""
    if guid in world.loading or world.find(guid) or guid not in world.characters:
        return
    world.loading.add(guid)

    def read_rows() -> None:
        failing = guid in world.faults.failing_logins
        bot = None if failing else persistence.load(world, guid, is_bot=True)
        world.after(LOGIN_MS, finish, bot)

    def finish(bot: Player | None) -> None:
        if bot:
            lifecycle.enter_world(bot)
            if guid not in world.bots and world.playerbots_flag("Enabled", True):
                _take_charge(bot)
        world.loading.discard(guid)

    world.db.write("characters", then=read_rows)


def _take_charge(bot: Player) -> None:
    world = bot.world
    world.bots[bot.guid] = bot
    bot.ai = BotAI(bot, [])
    playerbots.reset_strategies(bot.ai, load=True)
    if int(world.playerbots_setting("RandomBotGuildCount", 20)):
        _init_guild(bot)
    fixed = world.playerbots_flag("RandomBotFixedLevel", False)
    bot.flags = bot.flags & ~NO_XP_GAIN | (NO_XP_GAIN if fixed else 0)
    persistence.save(bot)
    world.note(f"Bot {bot.name} logged in")
    if bot.group:
        lifecycle.later(bot, 0, lambda: social.leave_group(world, bot.guid))
    if not bot.alive:
        combat.run_to_corpse(bot)
    if world.random_bots:
        world.after(CROWDING_MS, _make_room, world)


def _init_guild(bot: Player) -> None:
    """Any bot without a guild is put in a random one, or founds it."""
    name = f"Random {bot.faction.capitalize()}"
    if not bot.guild_id:
        guild = bot.world.guilds.get(name.upper()) or guilds.create_guild(bot.world, name, bot.guid)
        guilds.join_guild(guild, bot.guid)
    if bot.level > 9 and not inventory.count_of(bot, TABARD):
        inventory.add(bot, TABARD)


def _make_room(world: World) -> None:
    """Added bots count against the manager's limit, and it is its own that have to go."""
    if len(world.bots) > _limit(world) and (own := world.random_bots & world.bots.keys()):
        log_out_bot(world, max(own))


def start(world: World) -> None:
    """The manager forgets whom it had picked. If it may pick again, it picks the same ones here."""
    chosen = [row["bot"] for row in world.db.rows("playerbots_random_bots", event="add")]
    if _limit(world) and world.playerbots_flag("RandomBotAutologin", True):
        add_random_bots(world, chosen)
    else:
        world.db.write("playerbots", delete("playerbots_random_bots", event="add"))
    if not _limit(world):
        unassign = update("playerbots_account_type", {"account_type": 0}, account_type=1)
        world.db.write("playerbots", unassign)


def _limit(world: World) -> int:
    return int(world.playerbots_setting("MaxRandomBots", 500))


def add_random_bots(world: World, guids: list[int]) -> None:
    world.random_bots.update(guids)
    for guid in guids if world.playerbots_flag("RandomBotAutologin", True) else ():
        add_bot(world, guid)


def log_out_bot(world: World, guid: int) -> None:
    if bot := world.bots.get(guid):
        lifecycle.leave_world(bot)
        del world.bots[guid]
