"""Playerbots: a bot's strategies, and the commands whispered to it."""

from simulator import lifecycle
from simulator.dbqueue import delete, insert
from simulator.entities import COMBAT, DEAD, NON_COMBAT, BotAI, Player
from simulator.factory import Factory, init_talents
from simulator.gamedata import CLASSES, ZONES, Point

_EXCLUSIVE = {"follow", "stay", "runaway", "guard"}
_KNOWN = {name for c in CLASSES.values() for state in c["strategies"] for name in state} | {
    *_EXCLUSIVE,
    *("grind", "rpg", "new rpg", "travel", "explore", "move random", "passive", "flee", "lfg"),
    *("bg", "group", "guild", "maintenance", "attack tagged", "sit", "threat"),
}
_STORE_KEYS = {"co": COMBAT, "nc": NON_COMBAT, "dead": DEAD}


def reset_strategies(ai: BotAI, *, load: bool = False) -> None:
    bot = ai.bot
    ai.serve(ai.master)
    for row in bot.world.db.rows("playerbots_db_store", guid=bot.guid) if load else ():
        if row["key"] in _STORE_KEYS:
            ai.strategies[_STORE_KEYS[row["key"]]].clear()
            change_strategies(ai, row["value"], _STORE_KEYS[row["key"]])


def change_strategies(ai: BotAI, changes: str, state: int) -> None:
    active = ai.strategies[state]
    for change in changes.split(","):
        sign, name = change[:1], change[1:]
        if sign == "-" or (sign == "~" and name in active):
            active.discard(name)
        elif sign in ("+", "~") and name in _KNOWN:
            if name in _EXCLUSIVE:
                active -= _EXCLUSIVE
            active.add(name)


def obey(ai: BotAI, text: str, sender: Player) -> None:
    """A whispered command. It is queued, and only the bot itself or its master may give one."""
    if sender is ai.bot or sender is ai.master:
        lifecycle.later(ai.bot, 0, lambda: _carry_out(ai, text))


def _carry_out(ai: BotAI, text: str) -> None:
    bot = ai.bot
    word, _, rest = text.partition(" ")
    factory = Factory(bot, bot.level)
    premades = [f"talents spec {spec['premade']}" for spec in CLASSES[bot.class_id]["specs"]]
    if word in ("nc", "co") and rest:
        change_strategies(ai, rest, _STORE_KEYS[word])
        rows = (
            {"guid": bot.guid, "key": key, "value": "+" + ",+".join(sorted(ai.strategies[state]))}
            for key, state in _STORE_KEYS.items()
        )
        table = "playerbots_db_store"
        bot.world.db.write("playerbots", delete(table, guid=bot.guid), insert(table, *rows))
    elif text in premades:
        init_talents(bot, premades.index(text), reset=True)
        reset_strategies(ai)
    elif text == "autogear":
        factory.init_equipment(incremental=True, second_chance=False)
    elif text == "maintenance":
        factory.init_bags(destroy_old=False)
        factory.init_skills()
        factory.init_spells()
        factory.init_mounts()
    elif text in ("follow", "stay", "grind") and ai.master:
        change_strategies(ai, f"+{text},-passive", NON_COMBAT)


def teleport_at_random(bot: Player) -> None:
    suited = [z for z in ZONES.values() if z["levels"] and z["levels"][0] <= max(bot.level, 5)]
    zone = bot.world.random.choice([zone for zone in suited if zone["id"] != bot.zone])
    lifecycle.teleport(bot, Point(*bot.world.random.choice(zone["points"])))
