"""Each subscription, and presence across snapshots and reloads."""

from tests.support.peer import FLAGS, GUID, NAME, ZONE

DUROTAR = (1, -618.5, -4251.7, 38.7)


def gist(events):
    """Each event without its time, and with names in place of players."""
    for event in events:
        assert event["at"] >= 1_799_064_000
    return [
        {key: value[NAME] if key in ("who", "to") else value for key, value in event.items()}
        | {"at": None}
        for event in events
    ]


def test_every_subscription(stage):
    server = stage.server
    bot = stage.bot("Brannoc")
    far = stage.bot("Faraway", race=3)
    server.add_human("Zaku", online=True)
    scenes = [
        (lambda: server.weather(12, 3, 0.5), "weather", {"zone": 12, "state": 3, "grade": 0.5}),
        (lambda: server.game_event(9), "game_event_start", {"id": 9}),
        (lambda: server.game_event(9, active=False), "game_event_stop", {"id": 9}),
    ]
    about_zaku = [
        (lambda: server.say("Zaku", "Hail"), "chat", {"text": "Hail", "near": [bot["guid"]]}),
        (
            lambda: server.whisper("Zaku", "Faraway", "who's there"),
            "whisper",
            {"text": "who's there", "to": far["name"]},
        ),
        (lambda: server.give_xp("Zaku", 400), "level", {"old": 1}),
        (lambda: server.achieve("Zaku", 6), "achievement", {"id": 6}),
        (lambda: server.accept_quest("Zaku", 7), "quest", {"id": 7}),
        (lambda: server.enter_combat("Zaku"), "combat_enter", {}),
        (lambda: server.leave_combat("Zaku"), "combat_leave", {}),
        (lambda: server.zone("Zaku", 40), "zone", {"area": 40}),
        (lambda: server.move("Zaku", DUROTAR), "map", {}),
        (lambda: server.kill("Zaku"), "killed", {"by": "Test Ogre"}),
        (lambda: server.fire("player", 35, server.player("Zaku")), "repop", {}),
        (lambda: server.resurrect("Zaku"), "resurrect", {}),
        (lambda: server.fire("player", 30, server.player("Zaku")), "first_login", {}),
        (lambda: server.logout("Zaku"), "logout", {}),
        (lambda: server.login("Zaku"), "login", {}),
    ]
    scenes += [(action, kind, {"who": "Zaku"} | fields) for action, kind, fields in about_zaku]
    for action, kind, fields in scenes:
        seen = [event for event in gist(stage.events_of(action)) if event["kind"] == kind]
        assert seen == [{"kind": kind, "at": None, **fields}]
    stage.until(lambda: stage.transport.outstanding == 0)
    server.stop()
    assert stage.peer.events[-1]["kind"] == "shutdown"


def test_bots_make_no_noise_and_a_change_of_map_is_one_zone_event(stage):
    server = stage.server
    stage.bot("Brannoc")
    stage.bot("Other")
    server.add_human("Zaku", online=True)

    def chatter():
        server.enter_combat("Brannoc")
        server.leave_combat("Brannoc")
        server.say("Brannoc", "For the Alliance")
        server.whisper("Brannoc", "Other", "psst")
        server.whisper("Brannoc", "Zaku", "Well met")
        server.move("Brannoc", DUROTAR)

    assert [event["kind"] for event in stage.events_of(chatter)] == ["whisper", "map", "zone"]


def test_broken_and_endless_chat_is_made_harmless(stage):
    stage.server.add_human("Zaku", online=True)
    texts = {
        'a\0b"\\': 'a\0b"\\',
        "\udcff\udcc3é": "\ufffd\ufffdé",
        "a" + "é" * 999: "a" + "é" * 255,
    }
    for said, told in texts.items():
        (event,) = stage.events_of(lambda said=said: stage.server.say("Zaku", said))
        assert event["text"] == told


def test_a_snapshot_gives_each_player_s_flags(stage):
    server = stage.server
    for name in ("Plain", "Dead", "Fighter", "Delver", "Friend", "Flyer", "Lead", "Pal"):
        stage.bot(name)
    human = server.add_human("Zaku", online=True, level=12)
    server.guild("Ironbound", "Zaku")
    server.kill("Dead")
    server.enter_combat("Fighter")
    server.zone("Delver", 1581)
    server.invite("Zaku", "Friend")
    server.invite("Lead", "Pal")
    server.player("Flyer").on_flight = True
    stage.ok("snapshot")
    rows = stage.peer.of("snapshot")[-1]["players"]
    assert {row[NAME]: row[FLAGS] for row in rows} == {
        "Plain": 1,
        "Dead": 3,
        "Fighter": 5,
        "Delver": 9,
        "Friend": 49,
        "Flyer": 129,
        "Lead": 17,
        "Pal": 17,
        "Zaku": 16,
    }
    assert stage.peer.players[human] == [
        human,
        server.player("Zaku").account,
        "Zaku",
        12,
        0,
        12,
        16,
        1,
    ]


def test_a_group_with_a_human_is_reported_as_it_changes(stage):
    server = stage.server
    one, two = stage.bot("One")["guid"], stage.bot("Two")["guid"]
    server.add_human("Zaku", online=True)

    def flags_after(action):
        last = [event for event in stage.events_of(action) if event["kind"] == "group"][-1]
        return last["joined"], stage.peer.players[one][FLAGS], stage.peer.players[two][FLAGS]

    assert flags_after(lambda: server.invite("Zaku", "One")) == (True, 49, 1)
    assert flags_after(lambda: server.invite("Zaku", "Two")) == (True, 49, 49)
    assert flags_after(lambda: server.logout("Zaku")) == (False, 17, 17)
    assert flags_after(lambda: server.login("Zaku")) == (True, 49, 49)
    assert flags_after(lambda: server.leave_group("Two")) == (False, 49, 1)
    assert flags_after(lambda: server.leave_group("Zaku")) == (False, 1, 1)


def test_a_large_snapshot_is_sliced_and_right_despite_changes_on_the_way(stage):
    server, peer = stage.server, stage.peer
    server.add_random_bots(120, chosen=120)
    stage.until(lambda: len(peer.players) == 120)
    peer.events.clear()
    peer.restart()
    stage.until(lambda: peer.of("snapshot"))
    for name in list(server.players)[::3]:
        server.logout(name)
    stage.synchronise()
    stage.run(1)
    assert len(peer.of("hello")) == 1
    assert max(len(part["players"]) for part in peer.of("snapshot")) <= 50
    assert set(peer.players) == {player.guid for player in server.players.values()}


def test_a_reload_keeps_everyone_who_is_between_maps(stage):
    server = stage.server
    bot = stage.bot("Brannoc")
    adopted = stage.saved_bot("Zaku")
    server.login("Zaku")
    stage.run(0.2)
    for name in ("Brannoc", "Zaku"):
        server.player(name).in_world = False
    stage.reload()
    rows = stage.peer.of("snapshot")[-1]["players"]
    assert {row[NAME]: (row[ZONE], row[FLAGS]) for row in rows} == {
        "Brannoc": (12, 129),
        "Zaku": (12, 128),
    }
    assert stage.refusal("login", target=bot) == "present"
    assert stage.refusal("login", target=adopted) == "not_ours"
    assert stage.refusal("erase", target=adopted) == "present"
    assert list(server.workdir.glob("*azerothai*")) == []


def test_a_bot_between_maps_is_found_even_without_the_handover_file(stage):
    bot = stage.bot("Brannoc")
    stage.server.player("Brannoc").in_world = False
    stage.server.config["AzerothAI.StateDir"] = "missing"
    stage.reload()
    assert [row[GUID] for row in stage.peer.of("snapshot")[-1]["players"]] == [bot["guid"]]
    assert stage.refusal("login", target=bot) == "present"


def test_a_handover_left_by_a_crash_is_not_believed(stage):
    stage.bot("Brannoc")
    stage.server.player("Brannoc").in_world = False
    stage.run(5, step=0.5)
    stage.server.fire("server", 16)
    assert list(stage.server.workdir.iterdir())
    stage.server.crash()
    stage.server.start()
    stage.run(1)
    assert stage.peer.players == {}
