"""The Playerbots bindings that mod-ale gained in August 2026, and mod-realmctl has some of."""

from dataclasses import dataclass
from typing import Any

from simulator import (
    chat,
    combat,
    factory,
    inventory,
    lifecycle,
    manager,
    playerbots,
    social,
    templates,
)
from simulator.entities import COMBAT, DEAD, NON_COMBAT, BotAI, Item, Player, World
from simulator.factory import Factory
from simulator.gamedata import CLASSES
from simulator.queues import battlegrounds
from simulator.scripting.binding import I32, U32, BadArgument, Uint64, bind, getters, method, named


@dataclass(frozen=True, slots=True)
class RandomPlayerbotMgr:
    world: World


def _role(player: Player) -> str:
    specs = CLASSES[player.class_id]["specs"]
    return "damage" if player.spec is None else str(specs[player.spec]["role"])


def _in_reach(bot: Player) -> bool:
    """Unlike the core's lookups and the module's, mod-ale's find a bot between maps."""
    return bot.in_world or bot.world.setup.playerbots_bindings


def _low(bot: Any) -> int:
    if isinstance(bot, Player | Uint64):
        return bot.guid if isinstance(bot, Player) else bot.value
    if type(bot) not in (int, float):
        raise BadArgument(1, "number expected")
    return int(bot)


getters(World, GetRandomPlayerbotMgr=RandomPlayerbotMgr)
getters(
    Player,
    GetBotAI=lambda player: player.ai,
    IsPlayerbot=lambda player: player.ai is not None,
    IsRealPlayer=lambda player: not player.is_bot,
    IsRandomBot=lambda player: player.guid in player.world.random_bots,
    IsSelfBot=lambda player: False,
    IsAddclassBot=lambda player: False,
    IsTank=lambda player: _role(player) == "tank",
    IsHealer=lambda player: _role(player) == "healer",
    IsDps=lambda player: _role(player) == "damage",
)
getters(
    RandomPlayerbotMgr,
    GetPlayerBots=lambda mgr: [bot for bot in mgr.world.bots.values() if _in_reach(bot)],
    GetAllBots=lambda mgr: list(mgr.world.bots.values()),
    GetPlayerbotsCount=lambda mgr: len(mgr.world.bots),
)


@method
def AddPlayerBot(mgr: RandomPlayerbotMgr, guid: Uint64, master_account: U32) -> None:
    manager.add_bot(mgr.world, guid.value)


@method
def LogoutPlayerBot(mgr: RandomPlayerbotMgr, guid: Uint64) -> None:
    manager.log_out_bot(mgr.world, guid.value)


@method
def LogoutAllBots(mgr: RandomPlayerbotMgr) -> None:
    for guid in list(mgr.world.bots):
        manager.log_out_bot(mgr.world, guid)


@method
def GetPlayerBot(mgr: RandomPlayerbotMgr, bot: Any) -> Player | None:
    found = mgr.world.bots.get(_low(bot))
    return found if found and _in_reach(found) else None


@method
def IsRandomBot(mgr: RandomPlayerbotMgr, bot: Any) -> bool:
    return _low(bot) in mgr.world.random_bots


@named("Refresh")
def _refresh_bot(mgr: RandomPlayerbotMgr, bot: Player) -> None:
    combat.refresh(bot)


@method
def Revive(mgr: RandomPlayerbotMgr, bot: Player) -> None:
    combat.revive_elsewhere(bot)


@named("Randomize", "RandomizeFirst", "RandomizeMin")
def _randomize_bot(mgr: RandomPlayerbotMgr, bot: Player) -> None:
    Factory(bot, mgr.world.random.randint(1, 80)).randomize(incremental=False)
    playerbots.teleport_at_random(bot)


@named("RandomTeleportForLevel", "RandomTeleportForRpg", "RandomTeleportGrindForLevel")
def _teleport_bot(mgr: RandomPlayerbotMgr, bot: Player) -> None:
    playerbots.teleport_at_random(bot)


getters(
    BotAI,
    GetBot=lambda ai: ai.bot,
    GetMaster=lambda ai: ai.master,
    HasGameClientMaster=lambda ai: ai.master is not None and not ai.master.is_bot,
    GetState=lambda ai: DEAD if not ai.bot.alive else COMBAT if ai.bot.in_combat else NON_COMBAT,
    GetRealPlayersInGroup=lambda ai: [p for p in _group(ai) if not p.is_bot],
    GetAllPlayersInGroup=lambda ai: _group(ai),
    CanMove=lambda ai: ai.bot.alive and not ai.bot.on_flight and not ai.bot.destination,
    GetQuestIds=lambda ai: [],
)


def _group(ai: BotAI) -> list[Player]:
    return ai.bot.group.online if ai.bot.group else []


def _state(state: int) -> int:
    if state > DEAD:
        raise BadArgument(2, "invalid bot state")
    return state


@method
def ChangeStrategy(ai: BotAI, changes: str, state: U32 = NON_COMBAT) -> None:
    playerbots.change_strategies(ai, changes, _state(state))


@method
def HasStrategy(ai: BotAI, name: str, state: U32 = NON_COMBAT) -> bool:
    return name in ai.strategies[_state(state)]


@method
def GetStrategies(ai: BotAI, state: U32 = NON_COMBAT) -> list[str]:
    return sorted(ai.strategies[_state(state)])


@method
def ClearStrategies(ai: BotAI, state: U32 = NON_COMBAT) -> None:
    ai.strategies[_state(state)].clear()


@method
def ResetStrategies(ai: BotAI, load: bool = False) -> None:
    playerbots.reset_strategies(ai, load=load)


@method
def Reset(ai: BotAI, full: bool = False) -> None:
    ai.bot.casting, ai.bot.walk_to = False, None


@method
def SetMaster(ai: BotAI, master: Any) -> None:
    ai.master = master if isinstance(master, Player) else None


@method
def HandleCommand(ai: BotAI, chat_type: U32, text: str, sender: Player) -> None:
    playerbots.obey(ai, text, sender)


@method
def DoSpecificAction(ai: BotAI, action: str) -> bool:
    """Few actions succeed for a bot with no master, no target and no one around."""
    if action == "sit":
        ai.bot.stand_state = 1
    if action == "bg status check":
        return battlegrounds.remind(ai.bot)
    return action in ("sit", "stay") or (action == "follow" and ai.master is not None)


@method
def HasPlayerNearby(ai: BotAI, limit: float = 150.0) -> bool:
    humans = (player for player in ai.bot.world.players.values() if not player.is_bot)
    return any(ai.bot.distance_to(human.position) < limit for human in humans)


@method
def LeaveOrDisbandGroup(ai: BotAI) -> None:
    ai.bot.world.after(0, lambda: social.leave_group(ai.bot.world, ai.bot.guid))


@method
def CastSpell(ai: BotAI, spell: U32) -> bool:
    return spell in ai.bot.spells and lifecycle.cast(ai.bot, spell)


@method
def GetInventoryItems(ai: BotAI, with_equipped: bool = False) -> list[Item]:
    return [*ai.bot.bags, *(ai.bot.gear.values() if with_equipped else ())]


@method
def Say(ai: BotAI, text: str) -> bool:
    return chat.speak(ai.bot, "say", text)


@method
def Yell(ai: BotAI, text: str) -> bool:
    return chat.speak(ai.bot, "yell", text)


@method
def Whisper(ai: BotAI, text: str, name: str) -> bool:
    receiver = ai.bot.world.find_named(name)
    return receiver is not None and chat.speak(ai.bot, "whisper", text, receiver)


@method
def CreatePlayerbotFactory(
    world: World, bot: Player, level: U32, quality: U32 = 0, score_limit: U32 = 0
) -> Factory:
    return Factory(bot, level, quality, score_limit)


def _bind_step(name: str, step: Any) -> None:
    def run(maker: Factory) -> None:
        step(maker)

    bind(name, run)


for _name, _step in {
    "InitSkills": Factory.init_skills,
    "InitClassSpells": Factory.init_class_spells,
    "InitAvailableSpells": Factory.init_available_spells,
    "InitSpecialSpells": Factory.init_class_spells,
    "InitMounts": Factory.init_mounts,
    "InitPet": Factory.init_pet,
    "InitAmmo": Factory.init_ammo,
    "InitFood": lambda maker: maker.stock(templates.FOOD, templates.DRINK),
    "InitPotions": lambda maker: maker.stock(templates.POTION),
    "InitReagents": lambda maker: maker.stock(templates.POWDER),
    "Refresh": Factory.refresh,
    "ClearEverything": Factory.clear_everything,
}.items():
    _bind_step(_name, _step)


@named("InitPetTalents", "InitConsumables", "InitReputation")
def _finishing_touch(maker: Factory) -> None:
    """What these give has no counterpart here."""


@method
def InitEquipment(maker: Factory, incremental: bool = False, second_chance: bool = True) -> None:
    maker.init_equipment(incremental, second_chance)


@method
def InitBags(maker: Factory, destroy_old: bool = True) -> None:
    maker.init_bags(destroy_old)


@method
def InitTalentsBySpecNo(maker: Factory, bot: Player, spec: I32, reset: bool = False) -> None:
    factory.init_talents(bot, spec, reset)


@method
def InitTalentsTree(
    maker: Factory, incremental: bool = False, template: bool = True, reset: bool = False
) -> int:
    if incremental and maker.bot.spec is not None:
        factory.init_talents(maker.bot, maker.bot.spec, reset)
    else:
        maker.init_random_talents(reset)
    return maker.bot.talent_tab


@method
def DestroyEquippedGear(maker: Factory, bot: Player) -> None:
    for item in bot.gear.values():
        inventory.destroy(item)


@method
def Randomize(maker: Factory, incremental: bool = False) -> None:
    maker.randomize(incremental)
