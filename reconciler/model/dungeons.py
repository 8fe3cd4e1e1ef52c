"""The five-player dungeons that bots can walk into: no key, no quest and no scripted opening.

Levels are the Dungeon Finder's (LFGDungeons.dbc), and entrances are those of AzerothCore's
`areatrigger_teleport`. A dungeon with wings is here once, by its first.
"""

from collections.abc import Mapping
from typing import NamedTuple

from reconciler.model.catalog import Levels
from reconciler.model.eras import Era


class Dungeon(NamedTuple):
    #: The area id that the server reports for anyone inside, and that a day's slot holds.
    zone: int
    name: str
    map: int
    era: Era
    levels: Levels
    #: The zone that its door is in.
    outside: int
    #: Just inside the door: x, y, z and facing.
    entrance: tuple[float, float, float, float]


_ROWS = {
    Era.CLASSIC: [
        (2437, "Ragefire Chasm", 389, 15, 21, 1637, (3.81, -14.82, -17.84, 4.39)),
        (1581, "The Deadmines", 36, 15, 25, 40, (-16.4, -383.07, 61.78, 1.86)),
        (718, "Wailing Caverns", 43, 15, 25, 17, (-163.49, 132.9, -73.66, 5.83)),
        (209, "Shadowfang Keep", 33, 16, 26, 130, (-229.14, 2109.18, 76.89, 1.27)),
        (719, "Blackfathom Deeps", 48, 19, 29, 331, (-151.89, 106.96, -39.87, 4.53)),
        (717, "The Stockade", 34, 20, 30, 1519, (54.23, 0.28, -18.34, 6.26)),
        (491, "Razorfen Kraul", 47, 22, 32, 17, (1943.0, 1544.63, 82.0, 1.38)),
        (721, "Gnomeregan", 90, 23, 33, 1, (-332.22, -2.28, -150.86, 2.77)),
        (796, "Scarlet Monastery", 189, 27, 37, 85, (1688.99, 1053.48, 18.68, 0.0)),
        (722, "Razorfen Downs", 129, 32, 42, 17, (2592.55, 1107.5, 51.29, 4.74)),
        (1337, "Uldaman", 70, 35, 45, 3, (-226.8, 49.09, -46.03, 1.39)),
        (2100, "Maraudon", 349, 39, 49, 405, (752.91, -616.53, -33.11, 1.37)),
        (1176, "Zul'Farrak", 209, 41, 51, 440, (1213.52, 841.59, 8.93, 6.09)),
        (1477, "Sunken Temple", 109, 45, 55, 8, (-319.24, 99.9, -131.85, 3.19)),
        (1584, "Blackrock Depths", 230, 47, 57, 51, (456.93, 34.09, -68.09, 4.71)),
        (2557, "Dire Maul", 429, 53, 63, 357, (44.45, -154.82, -2.71, 0.0)),
        (1583, "Blackrock Spire", 229, 55, 65, 46, (78.51, -225.04, 49.84, 5.1)),
        (2057, "Scholomance", 289, 55, 65, 28, (196.37, 127.05, 134.91, 6.09)),
        (2017, "Stratholme", 329, 55, 65, 139, (3395.09, -3380.25, 142.7, 0.1)),
    ],
    Era.TBC: [
        (3562, "Hellfire Ramparts", 543, 57, 67, 3483, (-1355.24, 1641.12, 68.25, 0.67)),
        (3713, "The Blood Furnace", 542, 59, 68, 3483, (-4.0, 14.64, -44.8, 4.89)),
        (3717, "The Slave Pens", 547, 60, 69, 3521, (120.1, -131.96, -0.8, 1.48)),
        (3716, "The Underbog", 546, 61, 70, 3521, (9.71, -16.2, -2.75, 5.57)),
        (3792, "Mana-Tombs", 557, 62, 71, 3519, (0.02, 0.95, -0.95, 3.03)),
        (3790, "Auchenai Crypts", 558, 63, 72, 3519, (-21.9, 0.16, -0.12, 0.04)),
        (3791, "Sethekk Halls", 556, 65, 73, 3519, (-4.68, -0.09, 0.01, 0.04)),
        (3715, "The Steamvault", 545, 67, 75, 3521, (-13.84, 6.75, -4.26, 0.0)),
        (3789, "Shadow Labyrinth", 555, 67, 75, 3519, (0.49, -0.22, -1.13, 3.16)),
        (3849, "The Mechanar", 554, 67, 75, 3523, (-28.91, 0.68, -1.81, 0.03)),
        (3847, "The Botanica", 553, 67, 75, 3523, (40.04, -28.61, -1.12, 2.36)),
    ],
    Era.WOTLK: [
        (206, "Utgarde Keep", 574, 68, 80, 495, (153.79, -86.55, 12.55, 0.3)),
        (4265, "The Nexus", 576, 69, 80, 3537, (145.87, -10.55, -16.64, 1.53)),
        (4277, "Azjol-Nerub", 601, 70, 80, 65, (413.31, 795.97, 831.35, 5.5)),
        (4494, "Ahn'kahet", 619, 71, 80, 65, (333.35, -1109.94, 69.77, 0.55)),
        (4196, "Drak'Tharon Keep", 600, 72, 80, 394, (-517.34, -487.98, 11.01, 4.83)),
        (4416, "Gundrak", 604, 74, 80, 66, (1891.84, 832.17, 176.67, 2.11)),
        (4264, "Halls of Stone", 599, 75, 80, 67, (1153.24, 806.16, 195.94, 4.72)),
        (4272, "Halls of Lightning", 602, 77, 80, 67, (1331.47, 259.62, 53.4, 4.77)),
        (1196, "Utgarde Pinnacle", 575, 77, 80, 495, (584.12, -327.97, 110.14, 3.12)),
    ],
}
#: By `zone`.
DUNGEONS: Mapping[int, Dungeon] = {
    zone: Dungeon(zone, name, map_, era, Levels(low, high), outside, entrance)
    for era, rows in _ROWS.items()
    for zone, name, map_, low, high, outside, entrance in rows
}
