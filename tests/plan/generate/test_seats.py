"""Bots that are put in one place stand apart."""

from collections import Counter
from itertools import combinations
from math import dist, hypot, tau

import pytest

from reconciler.engine.state.seating import Seating
from reconciler.model.catalog import ZONES, Faction, Point
from reconciler.plan.generate.places import landing_points
from reconciler.plan.generate.seats import land

CAPITALS = [zone for zone in ZONES.values() if zone.kind == "capital"]
SEATS = {"inn": 36, "town": 60, "start": 120, "graveyard": 36, "wild": 24}


def origin(kind):
    return Point(kind, kind, "both", 0, 0, 0, 0)


def seat(points, intent, bots, seating=None):
    seating = seating or Seating()
    return [seating.promise(str(n), points, intent, n) for n in range(bots)]


def least_gap(landings):
    """Whether the script takes `stand` or knows nothing of it."""
    near = [(at.x, at.y) for at in landings]
    far = [(at.x + at.stand[0], at.y + at.stand[1]) for at in landings]
    return min(dist(*pair) for places in (near, far) for pair in combinations(places, 2))


@pytest.mark.parametrize("city", CAPITALS, ids=lambda zone: zone.name)
@pytest.mark.parametrize("intent", ["town", "rest"])
def test_thirty_bots_spread_over_a_city(city, intent):
    landings = seat(landing_points(city, city.faction or Faction.HORDE, intent, 80), intent, 30)
    assert least_gap(landings) > 1
    assert max(Counter(at.seat.point for at in landings).values()) <= 15
    assert len({at.stand[2] for at in landings}) > 25


@pytest.mark.parametrize("kind,seats", SEATS.items())
def test_a_full_place_keeps_all_apart_off_its_middle_and_within_the_protocol(kind, seats):
    landings = seat([origin(kind)], "town", seats + 5)
    assert least_gap(landings[:seats]) > 1
    for at in landings:
        assert 2 <= hypot(at.x, at.y) < 10
        assert hypot(*at.stand[:2]) <= 25 and 0 <= at.stand[2] < tau


def test_a_bot_that_rests_takes_the_inn_while_it_has_room():
    landings = seat([origin("town"), origin("inn")], "rest", 13)
    assert [at.seat.point.kind for at in landings] == ["inn"] * 12 + ["town"]


def test_the_same_seed_gives_the_same_landing():
    points = ZONES[1637].points
    assert land(points, "town", 7, {}) == land(points, "town", 7, {}) != land(points, "town", 8, {})


@pytest.mark.parametrize("leaves", ["arrives elsewhere", "is refused", "is deleted"])
def test_a_seat_is_free_only_when_its_bot_has_gone(leaves):
    seating, inn = Seating(), [origin("inn")]
    first = seat(inn, "rest", 12, seating)[0]
    for n in range(12):
        seating.conclude(str(n), arrived=True)
    if leaves == "is deleted":
        seating.keep_only({str(n) for n in range(1, 12)})
    else:
        seating.promise("0", [origin("town")], "town", 0)
        seating.conclude("0", arrived=leaves == "arrives elsewhere")
    assert (seating.promise("new", inn, "rest", 1).seat == first.seat) == (leaves != "is refused")
