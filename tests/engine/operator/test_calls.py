"""The lane's kinds, through the real Lua script."""

import pytest

from reconciler.engine.loop.requested import JOURNALLED_CHARS
from reconciler.engine.operator.lane import MAX_OPEN

COUNT = {"kind": "global", "method": "GetPlayerCount"}
INFO = {"kind": "command", "command": "server info"}


def ran(rig, command):
    return sum(f"> {command}:" in line for line in rig.world.log)


def test_a_call_is_journalled_with_its_actor_and_result(lane, rig):
    done = lane.do(kind="player", player="zaku", method="GetName")
    assert (done["state"], done["result"]) == ("succeeded", ["Zaku"])
    assert [(e.actor, e.state, e.reason, e.after) for e in rig.journal(name="Zaku")] == [
        ("api:operator", "pending", "player GetName", None),
        ("api:operator", "succeeded", "player GetName", {"result": ["Zaku"]}),
    ]


def test_a_command_runs_and_says_where_its_output_is(lane, rig):
    assert "worldserver's log" in lane.do(**INFO)["result"]
    rig.tick()
    assert ran(rig, "server info") == 1


def test_a_bots_ai_is_reached_while_the_realm_is_suspended(lane, rig):
    rig.apply("identities: {Brannoc: {race: dwarf, class: warrior}}")
    lane.post("/api/suspend", "operator")
    rig.until(lambda: rig.status["suspended"])
    done = lane.do(kind="playerbotAI", player="Brannoc", method="DoSpecificAction", args=["follow"])
    assert done["state"] == "succeeded"


def test_an_unknown_method_fails_with_the_nearest(lane):
    done = lane.do(kind="player", player="Zaku", method="GetHelth")
    assert done["state"] == "failed" and "did you mean GetHealth" in done["error"]


@pytest.mark.parametrize("ours,theirs", [(False, 1), (True, 0), (True, 1)])
def test_raw_needs_both_switches(sqlite_databases, make_rig, open_lane, ours, theirs):
    rig = make_rig(sqlite_databases, config={"AzerothAI.AllowRaw": str(theirs)})
    with open_lane(rig, raw=ours) as lane:
        answer = lane.send(kind="raw", source="return ... .. '!'", args=["'; os.exit() --"])
        if not ours:
            assert answer.status_code == 403 and "ALE_RAW_EXEC_ENABLED" in answer.json()["hint"]
        elif not theirs:
            assert "AzerothAI.AllowRaw" in lane.wait(answer)["error"]
        else:
            assert lane.wait(answer)["result"] == ["'; os.exit() --!"]


def test_the_journal_keeps_only_the_start_of_a_long_result(sqlite_databases, make_rig, open_lane):
    rig = make_rig(sqlite_databases, config={"AzerothAI.AllowRaw": "1"})
    with open_lane(rig, raw=True) as lane:
        assert lane.do(kind="raw", source="return ('x'):rep(50000)")["result"] == ["x" * 50000]
    kept = rig.journal(kinds=["ale"])[-1].after
    assert kept["truncated"] and len(kept["result"]) == JOURNALLED_CHARS


def test_a_key_gives_the_same_operation_across_a_restart(lane, rig, open_lane):
    first = lane.send("once", **INFO)
    assert lane.send("once", **INFO).json()["id"] == first.json()["id"]
    done = lane.wait(first)
    rig.stop_engine()
    with open_lane(rig) as later:
        assert later.send("once", **INFO).json() == done
        assert later.send("once", **COUNT).status_code == 409
    rig.run(20)
    assert ran(rig, "server info") == 1


@pytest.mark.parametrize("expiry,runs", [({}, 0), ({"expires_in_s": 300}, 1)])
def test_what_waits_too_long_never_fires(lane, rig, expiry, runs):
    rig.run(2)
    rig.transport.handler = lambda _: None
    answer = lane.send(**INFO, **expiry)
    rig.run(70, 2)
    rig.transport.handler = rig.answer
    rig.run(20, 0.5)
    done = lane.wait(answer)
    assert ran(rig, "server info") == runs
    assert done["state"] == "succeeded" if runs else "did not fetch it" in done["error"]


def test_a_stop_fails_what_was_never_sent(lane, rig):
    id_ = lane.send(**INFO).json()["id"]
    lane.service.lane.closing = True
    rig.engine.step()
    rig.run(3)
    assert (lane.operation(id_)["state"], ran(rig, "server info")) == ("failed", 0)


def test_open_operations_are_bounded(lane):
    for _ in range(MAX_OPEN):
        assert lane.send(**COUNT).status_code == 202
    assert lane.send(**COUNT).status_code == 429


@pytest.mark.parametrize(
    "body",
    [
        {"kind": "reload"},
        {"kind": "command", "command": ".Reload ALE", "confirm": True},
        {"kind": "global", "method": "RunCommand", "args": ["reload ale"], "confirm": True},
    ],
)
def test_every_reload_is_the_safe_one(lane, rig, body):
    rig.run(2)
    boot = rig.engine._live.boot
    assert "no request in flight" in lane.do(**body)["result"]
    rig.until(lambda: rig.engine._live.boot != boot)
    assert lane.do(**COUNT)["result"] == [1]


BAD = {
    "two lines": ({"kind": "command", "command": "server info\naccount delete x"}, "one line"),
    "only a dot": ({"kind": "command", "command": " . "}, "empty"),
    "a quoted true": ({**INFO, "confirm": "true"}, "confirm"),
    "a stray field": ({**INFO, "comfirm": True}, "comfirm"),
    "a huge number": ({**COUNT, "args": [[10**400]]}, "2^53"),
    "too large": ({**COUNT, "args": ["x" * 60_000]}, "bytes"),
    "hours": ({**INFO, "expires_in_s": 7200}, "expires_in_s"),
    "no such hook": ({"kind": "hook", "family": "player", "event": "duel_strat"}, "duel_start"),
}


def test_a_bad_request_says_why_and_leaves_nothing(lane, rig):
    for case, (body, cause) in BAD.items():
        answer = lane.send(**body)
        assert answer.status_code == 400 and cause in answer.text, case
    assert not rig.journal()


def test_mysql_keeps_the_most_awkward_request_that_is_let_in(mysql_databases, make_rig, open_lane):
    rig = make_rig(mysql_databases, config={"AzerothAI.AllowRaw": "1"})
    values = ["\0'\\ 🐉", 2**53 - 1, 1e300, {"a": [[[[[[[[[["deep"]]]]]]]]]]}]
    body = {"kind": "raw", "source": "return ... --" + "🐉" * 11_000, "args": values}
    with open_lane(rig, raw=True) as lane:
        done = lane.wait(lane.send("key", **body))
        assert done["result"] == values and lane.send("key", **body).json() == done
        page = lane.get("/api/journal?kind=ale&since=0001-01-01T00:00:00Z", "viewer").json()
    assert page["entries"][-1]["after"] == {"result": values}
