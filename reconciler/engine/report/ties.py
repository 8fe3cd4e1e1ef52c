"""What `why` says of a character's teams, schedule and guild."""

from reconciler.engine.state.observe import ActualState
from reconciler.model.journal import Json
from reconciler.model.teams import AnyPool, TeamId
from reconciler.model.world import BOT, Character, Player
from reconciler.plan.claims import Claim, claim_on
from reconciler.plan.desired import DesiredState
from reconciler.plan.population import attendance
from reconciler.plan.population.leaving import must_stay


def ties_of(
    actual: ActualState,
    desired: DesiredState,
    name: str,
    pool: AnyPool | None,
    row: Character | None,
) -> Json:
    realm, identity = desired.realm, desired.identities.get(name)
    teams = [title for title, team in realm.teams.items() if name in team.members]
    windows = attendance.windows_of(realm, name, identity) if identity else None
    if isinstance(pool, TeamId) and (own := realm.teams.get(pool.team)):
        teams, windows = [pool.team], own.schedule
    moment = desired.moment(actual.now, actual.observed.live.game_events)
    guild = _guild_name(actual, desired, row.guild) if row and row.guild else None
    return {
        "teams": teams,
        "schedule": None if windows is None else attendance.hours_in_words(windows, moment),
        "guild": guild,
        "guild_rank": row.rank if row and guild else None,
    }


def kept_in_the_world(player: Player | None) -> list[str]:
    """A human's group is told of with the other claims."""
    if not (player and player.flags & BOT) or claim_on(player) is Claim.HUMAN_GROUP:
        return []
    why = must_stay(player)
    return [f"it {why}; until that ends it is not logged out"] if why else []


def _guild_name(actual: ActualState, desired: DesiredState, guild_id: int) -> str | None:
    """The roster has names in lower case only."""
    lower = next((n for n, id_ in actual.observed.roster.guilds.items() if id_ == guild_id), None)
    written = [identity.guild for identity in desired.identities.values()]
    written += [team.guild for team in desired.realm.teams.values()]
    return next((x for x in (*desired.realm.guilds, *written) if x and x.lower() == lower), lower)
