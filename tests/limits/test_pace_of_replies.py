"""What the script is given in one world tick stays small, whatever is waiting."""

import pytest

from reconciler.engine.loop.pacer import Pacer
from reconciler.engine.transport.link import OPS_PER_REPLY, Link, Parcel


@pytest.mark.parametrize(("tick_s", "size"), [(0.01, 6), (0.1, 13), (0.5, OPS_PER_REPLY)])
def test_a_reply_shrinks_with_the_world_tick_and_loses_nothing(clock, tick_s, size):
    link, replies = Link(clock), []
    ids = [str(number) for number in range(200)]
    for id_ in ids:
        link.post(Parcel({"id": id_}, None, clock() + 60))
    while not replies or replies[-1]["more"]:
        clock.advance(tick_s)
        replies.append(link.exchange("boot", 10))
    assert {len(reply["ops"]) for reply in replies[1:-1]} == {size}
    assert [op["id"] for reply in replies for op in reply["ops"]] == ids

    clock.advance(5)
    for id_ in ids:
        link.post(Parcel({"id": id_}, None, clock() + 60))
    assert len(link.exchange("boot", 10)["ops"]) == size


@pytest.mark.parametrize(("online", "per_s"), [(10, 60), (5000, 60), (20_000, 200)])
def test_the_routine_budget_follows_the_population(online, per_s):
    pacer, taken = Pacer(), 0
    for tick in range(1000):
        count = pacer.routine_allowance(online, tick / 10)
        pacer.take_routine(count, online, tick / 10)
        taken += count
    assert taken / 100 == pytest.approx(per_s, rel=0.02)


def test_steps_that_the_script_paces_itself_go_four_for_one(clock):
    link = Link(clock)
    for number in range(200):
        link.post(Parcel({"id": str(number), "max_tick_ms": 150}, None, clock() + 60))
    assert len(link.exchange("boot", 10)["ops"]) == 4 * OPS_PER_REPLY


def test_the_script_keeps_asking_for_a_moment_after_its_hello(clock):
    link = Link(clock)
    assert link.exchange("boot", 10, seq=1, events=[{"kind": "hello"}])["more"]
    clock.advance(2)
    assert not link.exchange("boot", 10)["more"]
