"""The coming week by the realm file: targets, teams' hours and eras."""

from collections.abc import Set
from datetime import date, timedelta

from reconciler.model.journal import Json
from reconciler.model.realm.windows import Moment, When
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.attendance import is_due
from reconciler.plan.population.targets import scheduled

_DAYS, _MINUTES = 7, 24 * 60


def week(desired: DesiredState, now: float, running: Set[int] | None) -> Json:
    """The server tells only which game events run now, so those count for today alone."""
    realm, local = desired.realm, desired.local(now)
    days = [local.date() + timedelta(ahead) for ahead in range(_DAYS)]
    return {
        "timezone": realm.realm.timezone,
        "minute": local.hour * 60 + local.minute,
        "days": [
            {
                "date": day.isoformat(),
                "era": realm.realm.era_on(day),
                "spans": _spans(desired, day, (running or set()) if day == days[0] else set()),
            }
            for day in days
        ],
        "phases": [{"from": x.from_.isoformat(), "era": x.era} for x in realm.realm.phases],
        "events": [
            {"pool": id_, "when": window.describe(), "target": window.target}
            for id_, pool in desired.pools.items()
            for window in pool.schedule
            if window.event
        ],
        "when_empty": [
            {"pool": id_, **pool.when_empty.model_dump()}
            for id_, pool in desired.pools.items()
            if pool.when_empty
        ],
    }


def _spans(desired: DesiredState, day: date, events: Set[int]) -> list[Json]:
    """The stretches of a day in which nothing changes."""
    teams = desired.realm.teams
    windows: list[When] = [window for pool in desired.pools.values() for window in pool.schedule]
    windows += [window for team in teams.values() for window in team.schedule or ()]
    edges = {(edge or 0) % _MINUTES for window in windows for edge in (window.from_, window.to)}
    spans: list[Json] = []
    for start in sorted({0, *edges}):
        moment = Moment(day, start, events)
        wanted = {
            "pools": {id_: scheduled(pool, moment)[0] for id_, pool in desired.pools.items()},
            "teams": [name for name, team in teams.items() if is_due(team.schedule, moment)],
        }
        if spans and wanted.items() <= spans[-1].items():
            continue
        if spans:
            spans[-1]["end"] = start
        spans.append({"start": start, "end": _MINUTES, **wanted})
    return spans
