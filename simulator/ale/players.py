"""ALE's methods of Player."""

from math import cos, sin
from typing import Any

from simulator import chat, combat, instances, inventory, lifecycle, persistence, social, templates
from simulator.ale.globals_ import TEAMS
from simulator.ale.objects import item_guid
from simulator.entities import BODY, Group, Item, Player, Skill
from simulator.gamedata import INSTANCES, MAX_LEVEL, RIDING, SKILL_SPELLS, Point
from simulator.scripting.binding import (
    I32,
    U8,
    U16,
    U32,
    Achievement,
    BadArgument,
    Uint64,
    getters,
    method,
    named,
)


def _in_battleground(player: Player) -> bool:
    inside = INSTANCES.get(player.position.map)
    return inside is not None and inside.kind == "battleground"


getters(
    Player,
    IsBot=lambda player: player.is_bot,
    IsGM=lambda player: False,
    GetAccountId=lambda player: player.account,
    GetAccountName=lambda p: p.world.db.rows("account", id=p.account)[0]["username"],
    GetPlayerIP=lambda player: "bot" if player.is_bot else "127.0.0.1",
    GetTeam=lambda player: TEAMS.index(player.faction),
    IsAlliance=lambda player: player.faction == "alliance",
    IsHorde=lambda player: player.faction == "horde",
    GetXP=lambda player: player.xp,
    IsMaxLevel=lambda player: player.level >= MAX_LEVEL,
    GetCoinage=lambda player: player.money,
    GetFreeTalentPoints=lambda player: player.free_talent_points,
    GetMostPointsTalentTree=lambda player: player.talent_tab,
    GetActiveSpec=lambda player: 0,
    GetSpells=lambda player: sorted(player.spells),
    GetPet=lambda player: player.pet,
    IsExistPet=lambda player: player.pet is not None,
    GetGroup=lambda player: player.group,
    IsInGroup=lambda player: player.group is not None,
    GetGuild=lambda player: player.guild,
    IsInGuild=lambda player: player.guild is not None,
    GetGuildId=lambda player: player.guild_id,
    GetGuildName=lambda player: player.guild.name if player.guild else None,
    GetGuildRank=lambda player: player.guild.ranks[player.guid] if player.guild else 0,
    InBattleground=_in_battleground,
    InArena=lambda player: False,
    IsFlying=lambda player: False,
    IsFalling=lambda player: False,
    IsMoving=lambda player: player.on_flight,
    GetTrader=lambda player: player.trade.partner if player.trade else None,
)

_COMBAT_REACH = 1.5


@method
def Teleport(player: Player, map_id: U32, x: float, y: float, z: float, o: float) -> bool:
    allowed = instances.may_enter(player, map_id)
    return allowed and lifecycle.teleport(player, Point(map_id, x, y, z, o))


@method
def GetRelativePoint(player: Player, distance: float, angle: float) -> tuple[float, float, float]:
    """The ground is flat here, and has no walls. The core measures from the body's edge."""
    distance += _COMBAT_REACH
    _, x, y, z, facing = player.position
    return x + distance * cos(facing + angle), y + distance * sin(facing + angle), z


@method
def SaveToDB(player: Player) -> None:
    persistence.save(player, stamped=True)


@method
def LogoutPlayer(player: Player) -> None:
    if player.is_bot:
        player.world.abort(f"LogoutPlayer on the bot {player.name}: double free")
    lifecycle.leave_world(player)


@method
def KickPlayer(player: Player) -> None:
    if not player.is_bot:
        lifecycle.later(player, 0, lambda: LogoutPlayer(player))


@method
def KillPlayer(player: Player) -> None:
    combat.die(player)


@method
def ResurrectPlayer(player: Player, fraction: float = 100.0, sickness: bool = False) -> None:
    combat.resurrect(player, fraction)


@method
def SpawnBones(player: Player) -> None:
    """There are no corpses here."""


@method
def EnvironmentalDamage(player: Player, kind: U32, damage: U32) -> None:
    combat.deal_damage(player, player, damage, "environment")


@method
def GiveXP(player: Player, amount: U32) -> None:
    lifecycle.give_xp(player, amount)


@method
def SetAchievement(player: Player, achievement: U32) -> None:
    player.world.ale.player_event(45, player, Achievement(achievement))


@method
def HasAchieved(player: Player, achievement: U32) -> bool:
    return achievement in player.achievements


@method
def SetPlayerFlag(player: Player, flag: U32) -> None:
    player.flags |= flag


@method
def RemovePlayerFlag(player: Player, flag: U32) -> None:
    player.flags &= ~flag


@method
def HasAtLoginFlag(player: Player, flag: U32) -> bool:
    return bool(player.at_login & flag)


@method
def SetCoinage(player: Player, copper: U32) -> None:
    player.money = copper


@method
def ModifyMoney(player: Player, copper: I32) -> None:
    player.money = max(0, player.money + copper)


@method
def ResetTalents(player: Player) -> None:
    lifecycle.reset_talents(player)


@method
def HasSpell(player: Player, spell: U32) -> bool:
    return spell in player.spells


@method
def LearnSpell(player: Player, spell: U32) -> None:
    lifecycle.learn(player, spell)


@method
def RemoveSpell(player: Player, spell: U32) -> None:
    """A rank takes the higher ones with it, and sets its skill back to the start of the last."""
    if spell in player.spells and spell in SKILL_SPELLS:
        skill, limit = SKILL_SPELLS[spell]
        ranks = {each: top for each, (id_, top) in SKILL_SPELLS.items() if id_ == skill}
        player.spells -= {each for each, top in ranks.items() if top > limit}
        player.skills.pop(skill, None)
        if lower := max((top for top in ranks.values() if top < limit), default=0):
            player.skills[skill] = Skill(lower if skill == RIDING else 1, lower)
    player.spells.discard(spell)


@method
def HasSkill(player: Player, skill: U32) -> bool:
    return skill in player.skills


@named("GetSkillValue", "GetPureSkillValue", "GetBaseSkillValue")
def _skill_value(player: Player, skill: U32) -> int:
    return player.skills[skill].value if skill in player.skills else 0


@named("GetMaxSkillValue", "GetPureMaxSkillValue")
def _skill_limit(player: Player, skill: U32) -> int:
    return player.skills[skill].max if skill in player.skills else 0


@method
def SetSkill(player: Player, skill: U16, step: U16, value: U16, limit: U16) -> None:
    if not player.world.setup.playerbots_bindings:
        # Builds from before July 2026 pass the arguments on in the wrong order.
        value, limit = limit, step
    set_skill(player, skill, value, limit)


def set_skill(player: Player, skill: int, value: int, limit: int) -> None:
    if value:
        player.skills[skill] = Skill(value, limit)
    elif player.skills.pop(skill, None):
        player.spells -= {spell for spell, (taught, _) in SKILL_SPELLS.items() if taught == skill}


@method
def GetItemByPos(player: Player, bag: U8, slot: U8) -> Item | None:
    return player.items.get((bag, slot))


@method
def GetEquippedItemBySlot(player: Player, slot: U8) -> Item | None:
    return player.items.get((BODY, slot)) if slot < 19 else None


@method
def GetInventoryItem(player: Player, slot: U32) -> Item | None:
    return player.items.get((BODY, slot))


@method
def GetItemByEntry(player: Player, entry: U32) -> Item | None:
    return next((item for item in player.items.values() if item.entry == entry), None)


@method
def GetItemByGUID(player: Player, guid: Uint64) -> Item | None:
    return next((item for item in player.items.values() if item_guid(item) == guid), None)


@method
def GetItemCount(player: Player, entry: U32) -> int:
    return inventory.count_of(player, entry)


@method
def HasItem(player: Player, entry: U32, count: U32 = 1) -> bool:
    return inventory.count_of(player, entry) >= count


@method
def AddItem(player: Player, entry: U32, count: U32 = 1) -> Item | None:
    return inventory.add(player, entry, count)


def _entry(item: Any) -> int:
    if isinstance(item, Item):
        return item.entry
    if type(item) not in (int, float):
        raise BadArgument(1, "number expected")
    return int(item)


@method
def RemoveItem(player: Player, item: Any, count: U32) -> None:
    """By entry it takes from the bags first, and then what is worn."""
    same = (i for i in [*player.bags, *player.gear.values()] if i.entry == _entry(item))
    for stack in [item] if isinstance(item, Item) else same:
        taken = min(count, stack.count)
        inventory.take(stack, taken)
        count -= taken
    if isinstance(item, Item) and item not in item.owner.items.values():
        player.world.ale.state.invalidate(item, freed=False)


@method
def CanUseItem(player: Player, item: Any) -> bool:
    entry = _entry(item)
    return templates.exists(entry) and templates.template(entry).required_level <= player.level


@method
def CanEquipItem(player: Player, item: Any, slot: U32) -> bool:
    return inventory.can_wear(player, _entry(item), slot)


@method
def EquipItem(player: Player, item: Any, slot: U32) -> Item | None:
    if not inventory.can_wear(player, _entry(item), slot):
        return None
    if not isinstance(item, Item):
        return inventory.create(player, _entry(item), 1, (BODY, slot))
    inventory.move(item, (BODY, slot))
    return item


@method
def DurabilityRepairAll(player: Player) -> None:
    for item in player.items.values():
        item.broken = False


@method
def Say(player: Player, text: str, language: U32) -> None:
    chat.speak(player, "say", text, lang=language)


@method
def Yell(player: Player, text: str, language: U32) -> None:
    chat.speak(player, "yell", text, lang=language)


@method
def TextEmote(player: Player, text: str) -> None:
    chat.speak(player, "emote", text)


@method
def Whisper(player: Player, text: str, language: U32, receiver: Player) -> None:
    chat.speak(player, "whisper", text, receiver, language)


@named("SendBroadcastMessage", "SendNotification", "SendAreaTriggerMessage")
def _notify(player: Player, text: str) -> None:
    player.world.note(f"To {player.name}: {text}")


@named("IsInSameGroupWith", "IsInSameRaidWith")
def _grouped_with(player: Player, other: Player) -> bool:
    return player is other or (player.group is not None and player.group is other.group)


@method
def GroupCreate(player: Player, invited: Player) -> Group | None:
    if player.group or invited.group:
        return None
    social.join_group(social.create_group(player), invited)
    return player.group


@method
def RemoveFromGroup(player: Player) -> None:
    social.leave_group(player.world, player.guid)
