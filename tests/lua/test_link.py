"""The script's side of the wire: greeting, pace, expiry, repeats, and every kind of trouble."""

import itertools
import json
import re

import pytest

from simulator import HttpReply, LuaError
from tests.support.peer import SCRIPT, TOKEN, URL


def count_runs(stage, **fields):
    source = "RUNS = RUNS or {}; RUNS[#RUNS + 1] = GetCurrTime()"
    return stage.peer.queue("raw", source=source, **fields)


def runs(stage):
    return stage.server.lua("return RUNS") or []


def test_a_boot_greets_and_then_polls(start):
    stage = start(config={"AzerothAI.ProtectedCharacter": "Zaku, Jaina"})
    stage.run(8)
    hello, startup, snapshot = stage.peer.events
    version = re.search(r"^local SCRIPT_VERSION = (\d+)$", SCRIPT.read_text(), re.MULTILINE)
    assert hello["script"] == int(version[1])
    assert (hello["playerbots"], hello["armor"], hello["raw"]) == (True, True, False)
    assert (hello["realm_id"], hello["poll_ms"], hello["hooks"]) == (1, 750, [])
    assert hello["always_protected"] == ["Zaku", "Jaina"]
    assert {"login", "outfit", "playerbotAI", "reload"} <= set(hello["ops"])
    assert (startup["kind"], snapshot["players"]) == ("startup", [])
    assert [route for route, _ in stage.peer.requests] == ["event"] + ["poll"] * 10
    stage.server.faults.lag_ms = 290
    stage.run(3)
    assert int(stage.peer.requests[-1][1]["tick_ms"]) == 300


def test_the_script_sets_no_global(start, tmp_path):
    watcher = tmp_path / "a_watcher.lua"
    watcher.write_text("setmetatable(_G, {__newindex = function(_, name) error(name) end})")
    stage = start(scripts=[watcher])
    stage.bot("Brannoc")
    with pytest.raises(LuaError, match="stray"):
        stage.server.lua("stray = 1")
    assert stage.server.lua_errors == []


def test_an_operation_runs_once_in_time_and_on_its_own_boot(stage):
    op_id = count_runs(stage)
    count_runs(stage, id=op_id)
    stage.run(0.5)
    count_runs(stage, id=op_id)
    stage.run(0.5)
    assert len(runs(stage)) == 1
    assert stage.peer.results == [{"id": op_id, "ok": True, "value": []}] * 2

    def late_reply(boot):
        op = {"id": boot, "kind": "raw", "source": "RUNS = nil", "ttl_ms": 1000}
        replies = [HttpReply(200, json.dumps({"boot": boot, "ops": [op]}), delay=2)]
        stage.peer.interfere = lambda route: replies and replies.pop()
        stage.run(3)

    late_reply("another boot")
    late_reply(stage.peer.boot)
    assert stage.peer.result("another boot") is None
    assert stage.peer.result(stage.peer.boot)["code"] == "expired"
    assert len(runs(stage)) == 1
    assert stage.refusal("from_a_later_release") == "unsupported"


def test_the_pace_holds_on_coarse_ticks_and_idleness_saves_nothing_up(stage):
    for gap_ms, tick_s in [(100, 0.05), (100, 0.07), (10, 0.05), (100, 0.4)]:
        stage.server.lua("RUNS = nil")
        stage.run(3, step=0.5)
        for _ in range(60):
            count_runs(stage, gap_ms=gap_ms)
        stage.until(lambda: len(runs(stage)) == 60, step=tick_s)
        times = runs(stage)
        assert all(at - times[0] >= index * gap_ms for index, at in enumerate(times))
        assert times[-1] - times[0] <= 59 * gap_ms + tick_s * 1000


def test_two_polls_worth_ahead_is_enough_for_the_full_pace(start):
    stage = start(config={"AzerothAI.AllowRaw": 1})
    stage.synchronise()
    sent = 0
    while len(stage.peer.results) < 100:
        for _ in range(min(15 - (sent - len(stage.peer.results)), 100 - sent)):
            count_runs(stage, gap_ms=100)
            sent += 1
        stage.tick()
    assert runs(stage)[-1] - runs(stage)[0] <= 1.02 * 99 * 100


def test_other_operations_overtake_paced_ones_which_expire_in_the_queue(stage):
    paced = [count_runs(stage, gap_ms=2000, ttl_ms=3000) for _ in range(3)]
    stage.ok("snapshot")
    assert len(runs(stage)) == 1
    stage.run(4)
    assert [stage.peer.result(op_id).get("code") for op_id in paced] == [None, None, "expired"]


def test_events_and_results_take_turns(stage):
    stage.peer.ops_per_reply = 2
    for _ in range(100):
        count_runs(stage)
    stage.run(0.3)
    stage.peer.requests.clear()
    for _ in range(20):
        stage.server.weather(12, 1, 0.5)
        stage.tick()
    routes = [route for route, _ in stage.peer.requests]
    assert set(routes) == {"event", "result"}
    assert all(one != other for one, other in itertools.pairwise(routes))


def test_a_batch_is_repeated_unchanged_with_backoff_until_it_is_taken(stage):
    stage.peer.interfere = lambda route: HttpReply(503, "starting")
    stage.peer.requests.clear()
    for zone in range(600):
        stage.server.game_event(zone + 1)
        stage.tick(0.1)
    batches = [message for _, message in stage.peer.requests]
    assert len(batches) == 7
    assert all(batch["events"] == batches[0]["events"] for batch in batches)
    assert stage.complaints() == [f"[realmctl] realmctl at {URL} answered 503: starting"]
    stage.peer.interfere = lambda route: None
    stage.run(16, step=0.2)
    assert [event["id"] for event in stage.peer.of("game_event_start")] == list(range(1, 601))


def test_a_refused_batch_is_dropped_and_followed_by_a_resync(stage):
    for status in (400, 413):
        replies = [HttpReply(status)]
        stage.peer.interfere = lambda route, left=replies: route == "event" and left and left.pop()
        stage.peer.events.clear()
        stage.server.weather(12, 1, 0.5)
        stage.run(2)
        assert [event["kind"] for event in stage.peer.events] == ["hello", "snapshot"]
        assert stage.peer.synced


def test_a_reply_after_the_watchdog_is_ignored(start, tmp_path):
    other_script = tmp_path / "a_slow_neighbour.lua"
    other_script.write_text(
        """local send, held = HttpRequest, {}
        HELD = held
        function HttpRequest(...)
            if HOLD then held[#held + 1] = select(select("#", ...), ...) else send(...) end
        end"""
    )
    stage = start(config={"AzerothAI.AllowRaw": 1}, scripts=[other_script])
    stage.synchronise()
    stage.server.lua("HOLD = true")
    stage.server.weather(12, 1, 0.5)
    stage.run(14.5, step=0.5)
    assert stage.server.lua("return #HELD") == 1
    stage.run(2, step=0.5)
    assert stage.server.lua("return #HELD") == 2
    op = {"id": "late", "kind": "raw", "source": "RUNS = {1}", "ttl_ms": 60_000}
    stage.server.lua(f"HELD[1](200, [[{json.dumps({'boot': stage.peer.boot, 'ops': [op]})} ]])")
    stage.run(5, step=0.5)
    assert (stage.server.lua("return #HELD"), runs(stage)) == (2, [])
    stage.server.lua("HOLD = false")
    stage.until(lambda: stage.peer.of("weather"), step=0.5)


MISTAKES = [
    ("AzerothAI.Token", "another-token-entirely", "refused the token"),
    ("AzerothAI.Token", "", "AzerothAI.Token is missing"),
    ("AzerothAI.Token", "true", "AzerothAI.Token is missing"),
    ("AzerothAI.Url", "", "AzerothAI.Url is missing"),
    ("AzerothAI.Url", "127.0.0.1:3000", "AzerothAI.Url is missing or is no URL"),
    ("AzerothAI.Url", f"{URL}/v1", "is not realmctl"),
]


def test_a_wrong_setting_is_logged_once_and_can_be_corrected_without_a_reload(start):
    stage = start()
    for key, value, complaint in MISTAKES:
        stage.server.log.clear()
        stage.server.config[key] = value
        stage.server.restart()
        stage.run(60, step=0.75)
        (line,) = stage.complaints()
        assert complaint in line
        assert "another-token" not in line and TOKEN not in line
        stage.server.config.update({"AzerothAI.Url": f"{URL}/", "AzerothAI.Token": TOKEN})
        stage.peer.synced = False
        stage.until(lambda: stage.peer.synced, step=0.5)


def test_a_reply_that_is_not_realmctl_s_acknowledges_nothing(stage):
    bodies = ["<html>", "", "[]", '{"ops": [', "[" * 100_000, '{"boot": "a"} x', '{"boot": 1e}']
    stage.peer.interfere = lambda route: bodies and HttpReply(200, bodies.pop())
    stage.server.weather(12, 1, 0.5)
    stage.until(lambda: stage.peer.of("weather"), within=120, step=0.75)
    assert not bodies
    assert "is not realmctl" in stage.complaints()[0]


def test_every_operation_refuses_fields_of_the_wrong_type(stage):
    fields = "account name dump target build conduct guild mode text names command method player"
    kinds = set(stage.peer.of("hello")[0]["ops"]) - {"reload", "snapshot"}
    for junk in (None, 1.5, True, {"a": [None]}):
        given = dict.fromkeys([*fields.split(), "source", "hooks"], junk)
        ids = {kind: stage.peer.queue(kind, **given) for kind in kinds}
        stage.run(1)
        codes = {kind: stage.peer.result(op_id).get("code") for kind, op_id in ids.items()}
        assert codes == dict.fromkeys(kinds, "invalid")


def test_a_reload_gives_an_unanswered_request_time_to_end(stage):
    stage.peer.queue("reload")
    stage.until(lambda: not stage.peer.outbox)
    stage.peer.down = True
    stage.until(lambda: stage.peer.requests[-1][1]["boot"] != stage.peer.boot, within=90, step=0.5)
    assert [route for route, _ in stage.peer.requests[-4:]] == ["result"] * 3 + ["event"]


@pytest.mark.parametrize(
    "request_",
    [{"kind": "command", "command": "Reload ALE"}, {"kind": "global", "method": "ReloadALE"}],
    ids=["command", "global"],
)
def test_any_way_to_reload_waits_until_nothing_is_in_flight(stage, request_):
    def slowly(request):
        reply = stage.peer(request)
        return HttpReply(reply.status, reply.body, delay=0.4)

    stage.transport.handler = slowly
    boot = stage.peer.boot
    op_id = stage.peer.queue(**request_)
    while stage.peer.boot == boot:
        stage.server.weather(12, 1, 0.5)
        stage.tick()
    assert stage.peer.result(op_id)["ok"]
