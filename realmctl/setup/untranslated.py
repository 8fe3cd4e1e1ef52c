"""The settings that shape a server's bots and that a realm file has no field for.

The defaults are those of worldserver.conf.dist, core 1383d02, and playerbots.conf.dist, 531282e4.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from reconciler.game.conf import FALSE_WORDS, TRUE_WORDS, ServerConfig
from reconciler.game.playerbots_settings import PlayerbotsSettings


class Untranslated(NamedTuple):
    key: str
    value: str
    origin: str
    #: What realmctl does about the same thing.
    instead: str

    def __str__(self) -> str:
        return " ".join(f"{self.key} = {self.value} ({self.origin}): {self.instead}".split())


_CITIES = {"Stormwind": 2, "Ironforge": 1, "Darnassus": 1, "Exodar": 1, "Orgrimmar": 2}
_CITIES |= {"Undercity": 1, "ThunderBluff": 1, "SilvermoonCity": 1, "ShattrathCity": 1}
_CITIES |= {"Dalaran": 1}
_PASTIMES = {"WanderRandom": 15, "WanderNpc": 20, "GoGrind": 15, "GoCamp": 10, "DoQuest": 60}
_PASTIMES |= {"TravelFlight": 15, "Rest": 5, "OutdoorPvp": 10}
#: By class id. The specs after these are for PvP, and have no chance by default.
_SPECS = {1: (20, 40, 40), 2: (30, 40, 30), 3: (33, 33, 33), 4: (45, 45, 10), 5: (40, 35, 25)}
_SPECS |= {6: (30, 40, 30), 7: (33, 33, 33), 8: (30, 30, 40), 9: (33, 34, 33)}
_DRUID_SPECS = (20, 25, 35, 20)

_Defaults = Mapping[str, Mapping[str, object]]

_PLAYERBOTS: _Defaults = {
    "see `loader.interval_ms`": {
        "RandomBotsPerInterval": 60,
        "RandomBotUpdateInterval": 20,
        "RandomBotLoginAtStartup": 1,
        "DisabledWithoutRealPlayerLoginDelay": 30,
    },
    "see a pool's `schedule`, and `rotation`": {
        "EnablePeriodicOnlineOffline": 0,
        "PeriodicOnlineOfflineRatio": 2,
        "MinRandomBotInWorldTime": 600,
        "MaxRandomBotInWorldTime": 28_800,
        "RandomBotCountChangeMinInterval": 1800,
        "RandomBotCountChangeMaxInterval": 7200,
    },
    "a bot of realmctl is never rolled again; see `rotation`": {
        "MinRandomBotRandomizeTime": 7200,
        "MaxRandomBotRandomizeTime": 1_209_600,
        "DowngradeMaxLevelBot": 0,
        "EquipmentPersistence": 0,
        "EquipmentPersistenceLevel": 80,
    },
    "bots of realmctl gain experience as players do": {"RandomBotXPRate": 1},
    "see a pool's `roles`, and a recipe's `spec`": {
        f"RandomClassSpecProb.{class_id}.{spec}": (*chances, 0, 0, 0, 0)[spec]
        for class_id, chances in (*_SPECS.items(), (11, _DRUID_SPECS))
        for spec in range(7)
    },
    "see a recipe's `gear` and `professions`": {
        "RandomGearQualityLimit": 3,
        "RandomGearScoreLimit": 0,
        "RandomGearLoweringChance": 0,
        "ClassMatchingProfessionChance": 30,
    },
    "see `realm.era`": {
        "LimitTalentsExpansion": 0,
        "UseGroundMountAtMinLevel": 20,
        "UseFastGroundMountAtMinLevel": 40,
        "UseFlyMountAtMinLevel": 60,
        "UseFastFlyMountAtMinLevel": 70,
    },
    "see `weight`, `min_bots` and `levels` under `zones`": {
        "ProbTeleToBankers": 0.25,
        "EnableWeightTeleToCityBankers": 1,
        **{f"TeleTo{city}Weight": weight for city, weight in _CITIES.items()},
        "RandomBotTeleLowerLevel": 1,
        "RandomBotTeleHigherLevel": 3,
        "AutoTeleportForLevel": 1,
    },
    "bots follow day plans; see a recipe's `activities`": {
        "MinRandomBotTeleportInterval": 3600,
        "MaxRandomBotTeleportInterval": 18_000,
        "RandomBotRpgChance": 0.2,
        "EnableNewRpgStrategy": 1,
        "AutoDoQuests": 1,
        "PreQuests": 0,
        "RandomBotCombatStrategies": "",
        "RandomBotNonCombatStrategies": "",
        **{f"RpgStatusProbWeight.{what}": weight for what, weight in _PASTIMES.items()},
    },
    "see `guilds`": {
        "RandomBotGuildCount": 20,
        "RandomBotGuildSizeMax": 15,
        "RandomBotGuildNearby": 0,
    },
    "see `parties`": {"RandomBotGroupNearby": 0, "RandomBotInvitePlayer": 0},
    "a battleground is filled only when a human queues for it": {"RandomBotAutoJoinBG": 0},
    "realmctl makes no arena teams": {
        "RandomBotArenaTeam2v2Count": 10,
        "RandomBotArenaTeam3v3Count": 10,
        "RandomBotArenaTeam5v5Count": 5,
    },
    "see `loader.idle_alone`": {"BotActiveAlone": 10, "botActiveAloneSmartScale": 1},
}
_CORE: _Defaults = {
    "set that faction's targets to 0": {"CharacterCreating.Disabled": 0},
    "see `loader.min_level`": {"StartPlayerLevel": 1, "StartHeroicPlayerLevel": 55},
    "a bot has at most two primary professions": {"MaxPrimaryTradeSkill": 2},
    "generated names are in Latin letters": {"StrictPlayerNames": 0},
}


def untranslated(config: ServerConfig) -> Iterator[Untranslated]:
    """Those that are off their default."""
    for table, key_of in ((_CORE, str), (_PLAYERBOTS, PlayerbotsSettings.of(config).key)):
        for instead, defaults in table.items():
            for name, default in defaults.items():
                option = config.get(key := key_of(name))
                if option and _meaning(option.value) != _meaning(str(default)):
                    yield Untranslated(key, option.value[:60], option.origin, instead)


def _meaning(text: str) -> object:
    if (word := text.lower()) in TRUE_WORDS + FALSE_WORDS:
        return float(word in TRUE_WORDS)
    with suppress(ValueError):
        return float(text)
    return text
