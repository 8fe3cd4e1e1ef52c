"""When identities and teams are to be online, by the realm file alone."""

from collections.abc import Iterator, Sequence

from reconciler.model.realm import Realm
from reconciler.model.realm.identities import Identity, Lifecycle
from reconciler.model.realm.teams import Team
from reconciler.model.realm.windows import Moment, When, first_open

IN_THE_WORLD = (Lifecycle.ONLINE, Lifecycle.PAUSED)


def windows_of(realm: Realm, name: str, identity: Identity) -> Sequence[When] | None:
    """Its own and its teams'. None if none of them has a schedule."""
    if not realm.teams:
        return identity.schedule
    teams = (team.schedule for team in realm.teams.values() if name in team.members)
    schedules = [each for each in (identity.schedule, *teams) if each is not None]
    return [window for each in schedules for window in each] if schedules else None


def is_due(windows: Sequence[When] | None, moment: Moment) -> bool:
    return windows is None or first_open(windows, moment) is not None


def hours_in_words(windows: Sequence[When], moment: Moment) -> str:
    if window := first_open(windows, moment):
        return f"its schedule is open ({window.describe()})"
    if not windows:
        return "it is online only when summoned"
    return f"it is outside its schedule ({'; '.join(each.describe() for each in windows)})"


def identity_online(realm: Realm, name: str, identity: Identity, moment: Moment) -> bool:
    return identity.state in IN_THE_WORLD and is_due(windows_of(realm, name, identity), moment)


def generated_online(team: Team, moment: Moment) -> int:
    return team.generated if is_due(team.schedule, moment) else 0


def all_windows(realm: Realm) -> Iterator[When]:
    for identity in realm.identities.values():
        yield from identity.schedule or ()
    for team in realm.teams.values():
        yield from team.schedule or ()


def benched_by_edit(before: Realm, after: Realm, team: str) -> int:
    """How many of a team's generated members lose their places. They are kept, offline."""
    old, new = before.teams.get(team), after.teams.get(team)
    if old is None:
        return 0
    if new is None or new.side(after.identities) is not old.side(before.identities):
        return old.generated
    return sum(max(count - new.fill.get(role, 0), 0) for role, count in old.fill.items())
