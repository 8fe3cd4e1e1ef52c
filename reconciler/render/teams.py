"""The status's teams and guilds as text."""

from collections.abc import Sequence

from reconciler.model.journal import Json
from reconciler.model.teams import SUMMONS_S
from reconciler.render.table import table


def teams_text(teams: Sequence[Json]) -> str:
    teams = [team | {"online": "unknown"} if team["online"] is None else team for team in teams]
    rows = [(t["name"], t["members"], t["online"], t["summoned"], t["because"]) for t in teams]
    return table([("TEAM", "MEMBERS", "ONLINE", "SUMMONED", ""), *rows]) if rows else ""


def guilds_text(guilds: Sequence[Json]) -> str:
    rows = [(g["name"], g["members"], g["leader"] or "-", _standing(g)) for g in guilds]
    return table([("GUILD", "MEMBERS", "LEADER", ""), *rows]) if rows else ""


def _standing(guild: Json) -> str:
    if guild["leader"] is None:
        return "not founded yet"
    return "" if guild["ours"] else "a player's, so it is only joined"


def outcome_text(outcome: Json, *, dismissal: bool) -> str:
    team = outcome["team"]
    if outcome["asked_at"] is None:
        head = f"{team} has not been summoned, so there is nobody to dismiss."
    elif not outcome["done"]:
        head = (
            f"Not done yet. A service goes on for {SUMMONS_S // 60} minutes: see `realmctl status`."
        )
    elif dismissal:
        head = f"{team} is dismissed."
    else:
        head = f"{outcome['summoned']} of {team} are with {outcome['to']}."
    rows = [
        *((name, "not yet", why) for name, why in outcome["awaited"].items()),
        *((name, "left out", why) for name, why in outcome["left_out"].items()),
    ]
    return "\n".join([head, table(rows)] if rows else [head])
