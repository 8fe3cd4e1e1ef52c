"""A player's life in the world, with the hooks in the real order: login, moves, levels, logout."""

from collections.abc import Callable

from simulator import instances, persistence
from simulator.dbqueue import update
from simulator.entities import GHOST, Player, Skill, Unit
from simulator.gamedata import (
    COMPANION_SPELLS,
    DEATH_GATE,
    EBON_HOLD,
    FLYING_SPELLS,
    INSTANCES,
    MAX_LEVEL,
    MOUNT_SPELLS,
    PRIMARY_PROFESSIONS,
    RIDING,
    SKILL_SPELLS,
    Point,
    is_valid,
)

SAVE_INTERVAL_MS = 900_000
DEFENSE, UNARMED = 95, 162
REALM_FIRST_LEVEL_80 = 457


def enter_world(player: Player) -> None:
    world, fire = player.world, player.world.ale.player_event
    player.position = instances.place_at_login(player)
    for skill in (DEFENSE, UNARMED):
        player.skills.setdefault(skill, Skill(1, 5 * player.level))
    _count_talents(player)
    player.free_professions = max(0, 2 - len(PRIMARY_PROFESSIONS & player.skills.keys()))
    fire(34, player)
    fire(16, player, player.free_talent_points)
    if player.guid in world.players:
        world.duplicates.append(player)
    world.players[player.guid] = world.by_name[player.name] = player
    player.in_world = True
    world.db.write("characters", update("characters", {"online": 1}, guid=player.guid))
    world.db.write("auth", update("account", {"online": 1}, id=player.account))
    fire(28, player)
    _announce_zone(player, 0)
    if player.at_login & persistence.RESURRECT:
        player.alive, player.health = True, player.max_health // 2
    first = player.at_login & persistence.FIRST_LOGIN
    player.at_login &= ~(persistence.FIRST_LOGIN | persistence.RESURRECT)
    fire(3, player)
    if first:
        fire(30, player)
    _save_after(player, world.random.randint(SAVE_INTERVAL_MS // 2, SAVE_INTERVAL_MS * 3 // 2))


def is_online(player: Player) -> bool:
    return player.world.players.get(player.guid) is player or player in player.world.duplicates


def later(player: Player, delay_ms: int, action: Callable[[], object]) -> None:
    """Do it in a later tick, unless the player has logged out by then."""
    player.world.after(delay_ms, lambda: is_online(player) and action())


def _save_after(player: Player, delay_ms: int) -> None:
    def autosave() -> None:
        if is_online(player):
            if player.guid not in player.world.sleepers:
                persistence.save(player)
            _save_after(player, SAVE_INTERVAL_MS)

    player.world.autosaves.add(player.world.ms() + delay_ms, autosave)


def leave_world(player: Player) -> None:
    world = player.world
    world.sleepers.pop(player.guid, None)
    mates = player.group.online if player.group else ()
    for bot in mates if player.is_bot else world.bots.values():
        if bot.ai and bot.ai.master is player:
            bot.ai.serve(None)
    for listener in world.on_logout:
        listener(player)
    if not player.in_world:
        arrive(player)
    if not player.alive:
        player.flags |= GHOST
    if player.is_bot:
        world.ale.player_event(25, player)
    persistence.save(player, online=False)
    world.db.write("auth", update("account", {"online": 0}, id=player.account))
    world.ale.player_event(4, player)
    world.ale.player_event(34, player)
    world.players.pop(player.guid, None)
    world.by_name.pop(player.name, None)
    player.in_world, player.destination = False, None
    for gone in (player, player.ai):
        world.ale.state.invalidate(gone, freed=True)


def _announce_zone(player: Player, old_area: int) -> None:
    player.world.ale.player_event(47, player, old_area, player.zone)
    player.world.ale.player_event(27, player, player.zone, player.zone)


def teleport(player: Player, point: Point) -> bool:
    """It lands in a later tick. On the way to another map, the player is in no world."""
    world = player.world
    if not is_valid(point):
        world.note(f"TeleportTo: invalid map or invalid coordinates {point} for {player.name}")
        return False
    if player.is_initiate and point.map != EBON_HOLD and DEATH_GATE not in player.spells:
        return False
    stop_combat(player)
    player.destination, player.on_flight, player.casting = point, False, False
    if point.map != player.position.map:
        player.in_world = False
    # It is a bot's AI that acknowledges a teleport.
    if not player.is_bot or world.playerbots_flag("Enabled", True):
        world.after(0, lambda: arrive(player))
    return True


def arrive(player: Player) -> None:
    if player.destination is None:
        return
    old_zone, far = player.zone, not player.in_world
    player.position, player.destination, player.in_world = player.destination, None, True
    player.seems_to_fall = False
    if far:
        instances.bind(player)
        player.companion = None
        if player.mount and not _can_ride(player, player.mount):
            dismount(player)
        player.world.ale.player_event(28, player)
        _announce_zone(player, old_zone)
        _announce_zone(player, player.zone)
    elif player.zone != old_zone:
        _announce_zone(player, old_zone)


def start_combat(player: Player, enemy: Unit) -> None:
    player.in_combat = True
    player.world.ale.player_event(33, player, enemy)


def stop_combat(player: Player) -> None:
    player.in_combat = False
    player.world.ale.player_event(34, player)


def set_level(player: Player, level: int) -> None:
    fire, old = player.world.ale.player_event, player.level
    if level != old:
        player.level = level
        player.health = player.max_health if player.alive else player.health
        _count_talents(player)
        fire(16, player, player.free_talent_points)
        if level == MAX_LEVEL:
            _award_realm_first(player, REALM_FIRST_LEVEL_80)
        fire(13, player, old)
    fire(16, player, player.free_talent_points)
    player.xp = 0


def _award_realm_first(player: Player, achievement: int) -> None:
    """Playerbots keeps it from its random bots, and mod-realmctl from all of that manager's."""
    world = player.world
    barred = world.bots if world.setup.module else world.random_bots
    if player.guid not in barred and achievement not in world.realm_firsts:
        world.realm_firsts.add(achievement)
        player.achievements.add(achievement)


def _count_talents(player: Player) -> None:
    player.talentless_levels = 55 if player.is_initiate else 9
    if player.talent_points > max(0, player.level - player.talentless_levels):
        reset_talents(player)


def reset_talents(player: Player) -> None:
    player.world.ale.player_event(17, player, True)
    player.spec, player.talent_points = None, 0


def give_xp(player: Player, amount: int) -> None:
    """A level takes 400 XP times its number, which is right for the first alone."""
    amount = player.world.ale.amount("player", 12, (player,), amount, None, 0)
    if not amount or player.fixed_level or not player.alive:
        return
    if player.ai:
        player.ai.deaths = 0
    total = player.xp + amount
    while player.level < MAX_LEVEL and total >= 400 * player.level:
        total -= 400 * player.level
        set_level(player, player.level + 1)
    player.xp = total if player.level < MAX_LEVEL else 0


def learn(player: Player, spell: int) -> None:
    if spell in player.spells:
        return
    player.spells.add(spell)
    if spell in SKILL_SPELLS:
        skill, limit = SKILL_SPELLS[spell]
        known = player.skills.get(skill, Skill(1, 0))
        if skill in PRIMARY_PROFESSIONS and not known.max:
            player.free_professions = max(0, player.free_professions - 1)
        value = limit if skill == RIDING else 1
        player.skills[skill] = Skill(max(known.value, value), max(known.max, limit))
    player.world.ale.player_event(44, player, spell)


def _can_ride(player: Player, spell: int) -> bool:
    place = player.position.map
    if spell in FLYING_SPELLS:
        return place == 530 or (place == 571 and 54197 in player.spells)
    return place not in INSTANCES or INSTANCES[place].kind == "battleground"


def cast(player: Player, spell: int) -> bool:
    """Mounts and companions are the spells with an effect here. Casting takes no time."""
    if not player.alive:
        return False
    if spell in MOUNT_SPELLS:
        if player.in_combat or not _can_ride(player, spell):
            return False
        dismount(player)
        player.mount = spell
        player.auras.add(spell)
    elif spell in COMPANION_SPELLS:
        player.companion = spell
    return True


def dismount(player: Player) -> None:
    player.auras -= MOUNT_SPELLS
    player.mount = None
