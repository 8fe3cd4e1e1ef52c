"""The name of any place that a character can be in."""

from collections.abc import Mapping

from reconciler.model.catalog import Zone
from reconciler.render.day import zone_name

#: By id in AreaTable.dbc: where humans go, and neither the catalog nor a party of bots does.
_UNVISITED = {
    876: "GM Island",
    1977: "Zul'Gurub",
    2159: "Onyxia's Lair",
    2257: "Deeprun Tram",
    2366: "The Black Morass",
    2367: "Old Hillsbrad Foothills",
    2597: "Alterac Valley",
    2677: "Blackwing Lair",
    2717: "Molten Core",
    3277: "Warsong Gulch",
    3358: "Arathi Basin",
    3428: "Ahn'Qiraj",
    3429: "Ruins of Ahn'Qiraj",
    3456: "Naxxramas",
    3457: "Karazhan",
    3606: "Hyjal Summit",
    3607: "Serpentshrine Cavern",
    3698: "Nagrand Arena",
    3702: "Blade's Edge Arena",
    3714: "The Shattered Halls",
    3805: "Zul'Aman",
    3820: "Eye of the Storm",
    3836: "Magtheridon's Lair",
    3845: "Tempest Keep",
    3848: "The Arcatraz",
    3923: "Gruul's Lair",
    3959: "Black Temple",
    3968: "Ruins of Lordaeron",
    4075: "Sunwell Plateau",
    4100: "The Culling of Stratholme",
    4131: "Magisters' Terrace",
    4228: "The Oculus",
    4273: "Ulduar",
    4378: "Dalaran Arena",
    4384: "Strand of the Ancients",
    4406: "The Ring of Valor",
    4415: "The Violet Hold",
    4493: "The Obsidian Sanctum",
    4500: "The Eye of Eternity",
    4603: "Vault of Archavon",
    4710: "Isle of Conquest",
    4722: "Trial of the Crusader",
    4723: "Trial of the Champion",
    4809: "The Forge of Souls",
    4812: "Icecrown Citadel",
    4813: "Pit of Saron",
    4820: "Halls of Reflection",
    4987: "The Ruby Sanctum",
}


def place_name(area: int, catalog: Mapping[int, Zone]) -> str:
    if area in catalog or area not in _UNVISITED:
        return zone_name(area, catalog) if area else ""
    return _UNVISITED[area]
