"""A human at the queues, for the `sim queue` scenes. They accept whatever they are offered."""

from simulator import social
from simulator.entities import Player
from simulator.errors import SceneError
from simulator.gamedata import CLASSES
from simulator.queues import battlegrounds, finder
from simulator.queues.state import DAMAGE, HEALER, TANK

_ROLES = {"tank": TANK, "healer": HEALER, "damage": DAMAGE, "dps": DAMAGE}
WORDS = f"dungeon tank|healer|damage, {', '.join(battlegrounds.KINDS)}, leave or finish"


def queue(player: Player, words: str) -> bool:
    """With the whole of their group. False if the game refuses."""
    party = player.group.online if player.group else [player]
    match words.lower().split():
        case ["dungeon", *roles] if roles and all(role in _ROLES for role in roles):
            name, dungeons = finder.random_dungeon(player.level)
            chosen = {player: sum({_ROLES[role] for role in roles})}
            return finder.join({each: _role_of(each) for each in party} | chosen, dungeons, name)
        case [name] if name in battlegrounds.KINDS:
            return battlegrounds.join(party, battlegrounds.KINDS[name])
        case ["leave"]:
            return _leave(player)
        case ["finish"]:
            return _finish(player)
    raise SceneError(f"Syntax: sim queue NAME {WORDS}")


def _role_of(player: Player) -> int:
    """How the others answer the role check."""
    if player.spec is None or not player.is_bot:
        return DAMAGE
    return _ROLES[CLASSES[player.class_id]["specs"][player.spec]["role"]]


def _leave(player: Player) -> bool:
    if finder.ticket_of(player):
        finder.leave(player)
    elif battlegrounds.place_of(player):
        battlegrounds.leave(player)
    else:
        return bool(finder.run_of(player)) and social.leave_group(player.world, player.guid)
    return True


def _finish(player: Player) -> bool:
    """The last boss dies, or the battle ends."""
    run, place = finder.run_of(player), battlegrounds.place_of(player)
    if run:
        run.finished = True
    elif place and place.battle:
        battlegrounds.end(place.battle, player.world)
    return bool(run or (place and place.battle))
