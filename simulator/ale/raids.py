"""ALE's methods for what a raid team needs: a raid, ranks, enchants, glyphs and attunements."""

from simulator import guilds
from simulator.entities import Group, Guild, Item, Player, World
from simulator.factory import ATTUNEMENTS, Factory
from simulator.scripting.binding import U8, U32, Quest, method

_GLYPH = 489
# The slots in the order in which levels open them.
_GLYPH_SLOTS = (0, 1, 3, 2, 4, 5)


@method
def ConvertToRaid(group: Group) -> None:
    group.raid = True


@method
def SetMemberRank(guild: Guild, player: Player, rank: U8) -> None:
    guilds.change_rank(guild, player.guid, rank)


@method
def ApplyEnchantAndGems(maker: Factory, destroy_old: bool = True) -> None:
    maker.enchant()


@method
def GetEnchantmentId(item: Item, slot: U32) -> int:
    return 0 if slot else item.enchant


@method
def InitGlyphs(maker: Factory, incremental: bool = False) -> None:
    maker.init_glyphs()


@method
def GetGlyph(player: Player, slot: U32) -> int:
    return _GLYPH if slot in _GLYPH_SLOTS[: player.glyphs] else 0


@method
def InitAttunementQuests(maker: Factory) -> None:
    maker.attune()


@method
def GetQuest(world: World, quest: U32) -> Quest | None:
    """Only the attunements are known here."""
    return Quest(quest) if quest in ATTUNEMENTS else None


@method
def GetQuestRewardStatus(player: Player, quest: U32) -> bool:
    return quest in player.rewarded_quests
