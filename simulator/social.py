"""Groups."""

from simulator import guilds, instances, lifecycle, sleep
from simulator.dbqueue import delete, insert
from simulator.entities import Group, Player, World
from simulator.scripting.binding import Uint64

_GROUP_GUID = 0x1F50 << 48
THROWN_OUT_MS = 60_000


def group_guid(group: Group) -> Uint64:
    return Uint64(_GROUP_GUID + group.id)


def invite(inviter: Player, invited: Player) -> bool:
    """An invitation from a game client, which is accepted unless a hook or a rule forbids it."""
    ale = inviter.world.ale
    if not ale.allows(55, inviter, invited.name) or invited.faction != inviter.faction:
        return False
    if invited.group or invited is inviter:
        return False
    sleep.disturb(invited)
    group = inviter.group or create_group(inviter)
    group.raid |= group.full
    ale.fire("group", 2, group, Uint64(invited.guid))
    return join_group(group, invited)


def create_group(leader: Player) -> Group:
    world = leader.world
    group = Group(world, max((other.id for other in world.group_of.values()), default=0) + 1, [])
    join_group(group, leader)
    _reset_in_its_turn(leader)
    world.ale.fire("group", 6, group, Uint64(leader.guid), 0)
    return group


def join_group(group: Group, player: Player) -> bool:
    world = group.world
    if player.group or group.full:
        return False
    group.members.append(player.guid)
    world.group_of[player.guid] = group
    row = {"guid": group.id, "memberGuid": player.guid}
    if group.kind != "battle":
        world.db.write("characters", insert("group_member", row))
    world.ale.fire("group", 1, group, Uint64(player.guid))
    if player.ai:
        player.ai.serve(next((p for p in group.online if not p.is_bot), None))
    return True


def leave_group(world: World, guid: int, method: int = 0) -> bool:
    group = world.group_of.get(guid)
    if not group:
        return False
    if len(group.members) > (2 if group.kind == "party" else 1):
        _drop_member(group, guid)
        world.ale.fire("group", 3, group, Uint64(guid), method)
    else:
        # The last two are both still members while these hooks run.
        world.ale.fire("group", 3, group, Uint64(guid), method)
        disband(group)
    return True


def disband(group: Group) -> None:
    group.world.ale.fire("group", 5, group)
    for guid in list(group.members):
        _drop_member(group, guid)


def _drop_member(group: Group, guid: int) -> None:
    world = group.world
    group.members.remove(guid)
    del world.group_of[guid]
    world.db.write("characters", delete("group_member", memberGuid=guid))
    instances.unbind_elsewhere(world, guid)
    for player in world.online([guid]):
        _throw_out_later(player)
        _reset_in_its_turn(player)
        # Only a random bot forgets its master here. Any other keeps it until the master logs out.
        if player.ai:
            player.ai.serve(None if guid in world.random_bots else player.ai.master)
    if group.on_leave:
        group.on_leave(guid)


def _reset_in_its_turn(player: Player) -> None:
    """Playerbots answers so to a list of members with nobody else on it, at times seconds later."""
    if ai := player.ai:
        lifecycle.later(player, 0, lambda: ai.serve(ai.master))


def _throw_out_later(player: Player) -> None:
    """Whoever loses their group in a dungeon has a minute to leave it, or to join another."""
    inside = player.position.map

    def throw_out() -> None:
        if outside and player.position.map == inside and player.in_world and not player.group:
            lifecycle.teleport(player, outside)

    if outside := instances.graveyard(inside):
        lifecycle.later(player, THROWN_OUT_MS, throw_out)


def load(world: World) -> None:
    guilds.load(world)
    instances.load(world)
    groups: dict[int, Group] = {}
    for row in world.db.rows("group_member"):
        group = groups.setdefault(row["guid"], Group(world, row["guid"], []))
        group.members.append(row["memberGuid"])
        world.group_of[row["memberGuid"]] = group
