"""Whose HTTP request the script uses, and what it does after one that crashed the server."""

import pytest

from simulator import ServerDown

MAY_2026 = {"module": True, "playerbots_bindings": False}


def marker(stage):
    return stage.server.workdir / "azerothai_1_first_request"


def crash_by_first_request(stage):
    stage.server.faults.http_crashes = True
    with pytest.raises(ServerDown, match="HTTP client"):
        stage.run(1)
    stage.server.start()


def test_with_the_module_ales_request_is_never_used_even_after_a_reload(start):
    stage = start(**MAY_2026)
    stage.server.faults.http_crashes = True
    marker(stage).write_text("left by a build without the module")
    stage.synchronise()
    stage.bot("Brannoc")
    stage.reload()
    stage.bot("Second")
    said = [
        (e["module"], e["bot_calls"], e["http"], e["playerbots"]) for e in stage.peer.of("hello")
    ]
    assert set(said) == {(2, "mod-realmctl", "mod-realmctl", True)}
    assert not marker(stage).exists()


def test_with_the_module_a_refused_connection_is_named_and_soon_tried_again(start):
    stage = start(module=True)
    stage.peer.down = True
    stage.run(0.5)
    (complaint,) = stage.complaints()
    assert "no answer from http://127.0.0.1:3000 (no connection)" in complaint
    stage.peer.down = False
    stage.until(lambda: stage.peer.synced, within=2)
    assert stage.peer.of("hello")[-1]["bot_calls"] == "mod-ale"


def test_a_first_request_that_crashed_the_server_is_not_made_again(start):
    stage = start(config={"AzerothAI.ProtectedCharacter": "Zaku"})
    crash_by_first_request(stage)
    for _ in range(2):
        stage.run(40, step=1)
        stage.server.restart()
    assert stage.peer.requests == []
    assert "mod-ale's HttpRequest" in stage.complaints()[0]
    assert "CPPHTTPLIB_OPENSSL_SUPPORT" in stage.complaints()[0]
    stage.server.add_human("Zaku", online=True)
    stage.server.hit("Zaku", 10**6)
    assert stage.server.player("Zaku").alive

    stage.server.faults.http_crashes = False
    marker(stage).unlink()
    stage.synchronise()
    stage.tick()
    assert not marker(stage).exists()


@pytest.mark.parametrize("seconds, end", [(1, "stop"), (16, "crash")])
def test_a_first_request_that_merely_got_no_answer_is_not_held_against_ale(start, seconds, end):
    stage = start()
    stage.peer.down = True
    stage.run(seconds, step=0.25)
    getattr(stage.server, end)()
    stage.peer.down = False
    stage.server.start()
    stage.synchronise()
    assert stage.peer.of("hello")[-1]["http"] == "mod-ale"


@pytest.mark.parametrize("prefix", ["AiPlayerbot", "Playerbots"])
def test_playerbots_is_seen_to_be_off_under_either_prefix(start, prefix):
    stage = start(playerbots_prefix=prefix, config={f"{prefix}.Enabled": 0})
    stage.synchronise()
    assert stage.peer.of("hello")[-1]["playerbots"] is False
