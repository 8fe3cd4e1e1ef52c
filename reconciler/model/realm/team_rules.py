"""The rules that span a realm's teams, guilds and the identities in them."""

from collections import defaultdict
from collections.abc import Iterator

from reconciler.model.catalog import CLASSES, Faction
from reconciler.model.eras import ERAS
from reconciler.model.names import guild_name_problem
from reconciler.model.realm.document import Realm
from reconciler.model.realm.guilds import Guild
from reconciler.model.realm.identities import GUILD_MASTER, Identity, Lifecycle
from reconciler.model.realm.rules import Finding, KeyPath
from reconciler.model.realm.teams import RAID_SIZE, SHARED_FIELDS, Team
from reconciler.model.realm.words import suggest

_ENDED = (Lifecycle.RETIRED, Lifecycle.DELETED)


def broken_team_rules(realm: Realm) -> Iterator[Finding]:
    for name, written in realm.identities.items():
        if written.role:
            yield from _role(name, written)
        if written.guild_rank is not None:
            yield from _rank(realm, name, _whole(realm, name))
    for name, team in realm.teams.items():
        yield from _team(realm, ("teams", name), team)
    yield from _teams_that_disagree(realm)
    seen: dict[str, str] = {}
    for title, guild in realm.guilds.items():
        at = ("guilds", title)
        if (first := seen.setdefault(title.lower(), title)) != title:
            hint = "a guild's name is the same in any letter case"
            yield Finding(at, f"{title!r} is defined twice", hint, True, first=("guilds", first))
        elif guild.leader:
            yield from _leader(realm, title, guild.leader)
        yield from _pool_members(realm, at, guild)
    yield from _mixed_guilds(realm)


def _whole(realm: Realm, name: str) -> Identity:
    """An unknown recipe has its own error."""
    written = realm.identities[name]
    return written if written.recipe not in (None, *realm.recipes) else realm.identity(name)


def _unknown_identity(realm: Realm, at: KeyPath, name: str, otherwise: str) -> Finding:
    hint = suggest(name, tuple(realm.identities)) or otherwise
    return Finding(at, f"{name} is not an identity", hint, may_be_elsewhere=True)


def _role(name: str, identity: Identity) -> Iterator[Finding]:
    at, kind, role = ("identities", name, "role"), CLASSES[identity.class_], identity.role
    fitting = [spec.name.lower() for spec in kind.specs if spec.role is role]
    if not fitting:
        roles = ", ".join(sorted({spec.role for spec in kind.specs}))
        yield Finding(at, f"a {kind.name.lower()} can't be a {role}", f"it can be: {roles}")
    elif identity.spec is not None and (spec := kind.specs[identity.spec]).role is not role:
        message = f"{spec.name.lower()} is a {spec.role} spec, and the role is {role}"
        yield Finding(at, message, f"remove one of the two, or choose: {', '.join(fitting)}")


def _rank(realm: Realm, name: str, identity: Identity) -> Iterator[Finding]:
    at = ("identities", name, "guild_rank")
    leads = any(guild.leader == name for guild in realm.guilds.values())
    if not identity.guild:
        hint = "give it a `guild`, or put it in a team that has one"
        yield Finding(at, f"{name} has a rank, and no guild", hint, may_be_elsewhere=True)
    elif identity.guild_rank == GUILD_MASTER and not leads:
        hint = (
            f"write `leader: {name}` for {identity.guild} under `guilds`, or use 1 for an officer"
        )
        yield Finding(at, "rank 0 is the leader's", hint, may_be_elsewhere=True)
    elif identity.guild_rank != GUILD_MASTER and leads:
        yield Finding(at, f"{name} leads its guild, so its rank is 0", "remove `guild_rank`")


def _team(realm: Realm, at: KeyPath, team: Team) -> Iterator[Finding]:
    side = team.side(realm.identities)
    for name in team.members:
        if name not in realm.identities:
            yield _unknown_identity(realm, (*at, "members"), name, "declare it under `identities`")
        elif (theirs := realm.identities[name].faction) is not side:
            message = f"{name} is of the {theirs}, and this team is of the {side}"
            yield Finding(
                (*at, "members"), message, "a raid has one faction: choose another member"
            )
    if not team.size:
        yield Finding(at, "this team has nobody in it", "add `members` or `fill`", True, True)
    elif not (side or team.members):
        yield Finding(at, "this team has no faction", "add `faction: alliance` or horde", True)
    if team.size >= RAID_SIZE:
        message = f"this team has {team.size} members, and a raid holds {RAID_SIZE} with its player"
        hint = f"keep it to {RAID_SIZE - 1}"
        yield Finding((*at, "fill"), message, hint, True, warning=team.size == RAID_SIZE)
    era = realm.realm.eras[-1]
    top, limit = min(
        (realm.realm.max_level, "realm.max_level"), (ERAS[era].level_cap, f"{era}'s cap")
    )
    if team.level and team.level > top:
        message = f"level {team.level} is above {limit}, {top}"
        hint = "lower the level, or let the realm go higher"
        yield Finding((*at, "level"), message, hint, warning=team.level <= realm.realm.max_level)


def _teams_that_disagree(realm: Realm) -> Iterator[Finding]:
    said: dict[tuple[str, str], tuple[str, object]] = {}
    for title, team in realm.teams.items():
        for name in filter(realm.identities.__contains__, team.members):
            for field in SHARED_FIELDS:
                value = getattr(team, field)
                if value is None or getattr(realm.identities[name], field) is not None:
                    continue
                other, theirs = said.setdefault((name, field), (title, value))
                if theirs != value:
                    message = f"{name} is in the team {other} too, which has another {field}"
                    hint = f"write {name}'s own `{field}` under `identities`"
                    yield Finding(("teams", title, field), message, hint, on_key=True)


def _leader(realm: Realm, title: str, name: str) -> Iterator[Finding]:
    at = ("guilds", title, "leader")
    if problem := guild_name_problem(title):
        yield Finding(at[:2], f"the server refuses the guild name {title!r}", problem, on_key=True)
    if name not in realm.identities:
        hint = "declare it under `identities`; for a player's guild, leave `leader` out"
        yield _unknown_identity(realm, at, name, hint)
        return
    leader = _whole(realm, name)
    if leader.guild and leader.guild.lower() != title.lower():
        message = f"{name} is in {leader.guild}, so it can't lead {title}"
        yield Finding(at, message, "a character has one guild: choose another leader")
    elif leader.state in _ENDED:
        yield Finding(at, f"{name} is {leader.state}, and can't lead", "choose another leader")


def _side_of(realm: Realm, guild: Guild) -> Faction | None:
    leader = realm.identities.get(guild.leader or "")
    return leader.faction if leader else None


def _pool_members(realm: Realm, at: KeyPath, guild: Guild) -> Iterator[Finding]:
    side = _side_of(realm, guild)
    most = sum(
        max([pool.target, *(window.target for window in pool.schedule)])
        for pool_id, pool in realm.pools.items()
        if side in (None, pool_id.faction)
    )
    if guild.pool_members and guild.pool_members > most:
        message = f"the pools of its faction have {most} bots, so it stays short"
        yield Finding((*at, "pool_members"), message, "raise a pool's target", warning=True)


def _mixed_guilds(realm: Realm) -> Iterator[Finding]:
    """Only for guilds that the file founds: any other's faction shows in the plan."""
    sides = {title.lower(): _side_of(realm, guild) for title, guild in realm.guilds.items()}
    if not any(sides.values()):
        return
    joiners: defaultdict[str, dict[KeyPath, Faction | None]] = defaultdict(dict)
    for name, identity in realm.identities.items():
        if identity.guild:
            joiners[identity.guild]["identities", name, "guild"] = identity.faction
        elif (recipe := realm.recipes.get(identity.recipe or "")) and recipe.guild:
            joiners[recipe.guild]["identities", name, "recipe"] = identity.faction
    for name, team in realm.teams.items():
        if team.guild:
            joiners[team.guild]["teams", name, "guild"] = team.side(realm.identities)
    for pool_id, pool in realm.pools.items():
        for name, weight in pool.recipes.items():
            if weight and (recipe := realm.recipes.get(name)) and recipe.guild:
                joiners[recipe.guild]["pools", *pool_id.split("/"), "recipes", name] = (
                    pool_id.faction
                )
    for title, factions in joiners.items():
        side = sides.get(title.lower())
        for at, faction in factions.items():
            if side and faction not in (None, side):
                message = f"{title} is a guild of the {side}, and this is of the {faction}"
                yield Finding(at, message, f"choose a guild of the {faction}")
