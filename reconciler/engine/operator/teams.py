"""Takes a summons or a dismissal. It is a row in the store, so it outlives any process."""

from reconciler.engine.state.observe import ActualState
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Entry, Json, State
from reconciler.model.names import canonical
from reconciler.model.realm import Realm
from reconciler.model.realm.words import suggest
from reconciler.model.teams import Summons, TeamId
from reconciler.model.world import BATTLE_MAPS, BOT, Character
from reconciler.plan.membership import faction_of
from reconciler.store import state
from reconciler.store.changes import Changes
from reconciler.store.store import Store


class UnknownTeam(RealmctlError):
    pass


def summon(store: Store, actual: ActualState, team: str, to: str, actor: str, now: float) -> Json:
    realm = actual.applied_state().realm
    team = _known(realm, team.strip().lower())
    human = _human(actual, canonical(to.strip()))
    side = realm.teams[team].side(realm.identities)
    if faction_of(human) not in (None, side):
        message = f"{human.name} is of the {faction_of(human)}, and {team} is of the {side}"
        raise RealmctlError(message, "a raid has one faction")
    return _ask(store, team, Summons(now, human.name, human.guid), actor)


def dismiss(store: Store, actual: ActualState, team: str, actor: str, now: float) -> Json:
    """`asked_at` is None for a team that was never summoned: there is nothing to do."""
    team = team.strip().lower()
    with store.reading() as db:
        last = state.controls(db).summons.get(team)
    if last is None:
        return {"team": _known(actual.applied_state().realm, team), "to": None, "asked_at": None}
    return _ask(store, team, last._replace(at=now, dismissed=True), actor)


def _known(realm: Realm, team: str) -> str:
    if team in realm.teams:
        return team
    listed = realm.teams and f"the teams are: {', '.join(realm.teams)}"
    hint = suggest(team, tuple(realm.teams)) or listed or "declare it under `teams`, and apply that"
    raise UnknownTeam(f"the applied realm has no team {team!r}", hint)


def _human(actual: ActualState, name: str) -> Character:
    rows, players = actual.observed.roster.characters, actual.observed.live.players
    row = next((each for each in rows.values() if each.name == name), None)
    if row is None:
        humans = tuple(player.name for player in players.values() if not player.flags & BOT)
        raise RealmctlError(f"no character is called {name!r}", suggest(name, humans))
    player = players.get(row.guid)
    if player and player.flags & BOT:
        raise RealmctlError(f"{name} is a bot", "a team is summoned to a human")
    # The saved live view can be a few seconds behind a login.
    if not (player or row.online):
        raise RealmctlError(f"{name} is offline", "log in first")
    if player and player.map in BATTLE_MAPS:
        raise RealmctlError(f"{name} is in a battleground", "summon the team afterwards")
    return row


def _ask(store: Store, team: str, summons: Summons, actor: str) -> Json:
    with store.reading() as db:
        if suspended := state.controls(db).suspended:
            raise RealmctlError(f"{suspended} has suspended the realm", "run `realmctl resume`")
    what = f"{team} is dismissed" if summons.dismissed else f"{team} is summoned to {summons.to}"
    entry = Entry(summons.at, actor, "team", State.SUCCEEDED, what, summons.to, TeamId.of(team))
    store.save(Changes(state={state.SUMMONS + team: summons}, entries=[entry]))
    return {"team": team, "to": summons.to, "asked_at": summons.at}
