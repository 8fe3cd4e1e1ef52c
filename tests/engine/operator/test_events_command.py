"""`events` prints what players write without letting it drive the terminal."""

import time

HOSTILE = "hi \x1b]0;owned\x07 \x9b2J \u202eevil Zoë"


def test_players_text_stays_text(rig, on_rig):
    assert on_rig("events")[:2] == (0, "")
    rig.world.add_human("Zaku", online=True)
    rig.start_engine()
    rig.run(2)
    rig.world.say("Zaku", HOSTILE)
    rig.run(2)
    for output in ("text", "json"):
        ran = on_rig("events", "-n1", "--format", output)
        assert ran.out.removesuffix("\n").isprintable() and "Zaku" in ran.out and "evil" in ran.out
    assert ran.json["data"]["text"] == HOSTILE


def test_following_prints_each_new_event_once(rig, on_rig, monkeypatch):
    rig.world.add_human("Zaku", online=True)
    lines = ["one", "two"]

    def meanwhile(_):
        if not lines:
            raise KeyboardInterrupt
        if not rig.engine:
            rig.start_engine()
            rig.run(2)
        rig.world.say("Zaku", lines.pop(0))
        rig.run(2)

    monkeypatch.setattr(time, "sleep", meanwhile)
    events = on_rig("events", "--follow", "--format=json").lines
    assert [each["data"]["text"] for each in events if each["kind"] == "chat"] == ["one", "two"]
