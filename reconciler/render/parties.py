"""Parties as text, from the same JSON that programs get."""

from collections.abc import Sequence
from datetime import datetime

from reconciler.model.journal import Json
from reconciler.render.table import table


def parties_text(parties: Sequence[Json]) -> str:
    if not parties:
        return "There are no parties now."
    rows = [
        (party["leader"], _goal(party), party["place"], _until(party), _members(party))
        for party in parties
    ]
    return table([("LEADER", "GOAL", "PLACE", "UNTIL", "MEMBERS"), *rows])


def party_line(party: Json) -> str:
    return f"led by {party['leader']}; {_goal(party)}, until {_until(party)}\n{_members(party)}"


def _goal(party: Json) -> str:
    return f"{party['goal']['intent']}: {party['goal']['zone']}"


def _until(party: Json) -> str:
    return f"{datetime.fromisoformat(party['until']).astimezone():%H:%M}"


def _members(party: Json) -> str:
    return ", ".join(
        f"{each['name']} ({each['level']} {each['role']}{', dead' * each['dead']})"
        for each in party["members"]
    )
