"""The script stays small and the realm safe while realmctl is away, or sends without end."""

from tests.support.peer import NAME


def memory_kb(stage):
    return stage.server.lua("collectgarbage() collectgarbage() return (collectgarbage('count'))")


def test_an_hour_down_with_100_000_events(start):
    stage = start()
    server, peer = stage.server, stage.peer
    stage.bot("Leaver")
    server.add_human("Zaku", online=True)
    stage.ok("protect", names=["Zaku"])
    peer.down = True
    peer.requests.clear()
    server.logout("Leaver")
    server.add_human("Newcomer", online=True)
    at_rest, readings = memory_kb(stage), []
    for minute in range(60):
        for _ in range(20):
            for number in range(82):
                server.fire("server", 34, number)
            server.say("Zaku", "Is anyone there? " * 10)
            server.accept_quest("Zaku", 7)
            stage.tick(3)
        server.hit("Zaku", 1_000_000)
        if minute % 3 == 0:
            readings.append(memory_kb(stage))
    assert (server.player("Zaku").alive, server.player("Zaku").health) == (True, 1)
    assert max(readings) - at_rest < 1500
    assert 200 <= len(peer.requests) <= 241
    assert 1 <= len(stage.complaints()) <= 12

    peer.down = peer.synced = False
    stage.until(lambda: peer.synced, step=0.25)
    assert {row[NAME] for row in peer.players.values()} == {"Zaku", "Newcomer"}
    assert peer.of("hello")[-1]["uptime_s"] >= 3600
    assert peer.of("hello")[-1]["protected"] == ["Zaku"]


def test_large_results_are_forgotten_but_an_erase_is_not(stage):
    target = stage.saved_bot("Doomed")
    erased = stage.do("erase", target=target)
    stage.server.lua("RunCommand = nil")
    at_rest = memory_kb(stage)
    for _ in range(150):
        last = stage.peer.queue("raw", source="return ('x'):rep(50000)")
    stage.until(lambda: stage.peer.result(last))
    assert memory_kb(stage) - at_rest < 3500
    stage.peer.results.clear()
    assert stage.do("erase", target=target, id=erased["id"]) == erased
