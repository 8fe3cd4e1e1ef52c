"""`REALMCTL_VIEWER_WHISPERS=false` keeps whispers, and the answers to them, from the viewer."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from bridge.access import Role
from bridge.openapi import roles_of, routes_of
from realmctl.commands.init import init
from realmctl.settings import Settings
from tests.support.http import Api
from tests.support.server_files import CONF, write

SECRET, ANSWER, ALOUD = "the vault code is swordfish", "Swordfish it is", "anyone for tea"


@pytest.mark.parametrize("shown", [False, True])
def test_no_route_of_the_viewers_has_a_whisper_unless_it_may(rig, shown):
    rig.world.add_human("Zaku", level=12, online=True)
    rig.apply("identities: {Brannoc: {race: dwarf, class: warrior}}\nhooks: [player: whisper]")
    with Api(rig, viewer_whispers=shown) as api:
        rig.engine.participants.append(api.service.residents)
        rig.world.say("Zaku", ALOUD)
        rig.world.whisper("Zaku", "Brannoc", SECRET)
        rig.run(8)
        answer = {"resident": "Brannoc", "intent": "whisper", "text": ANSWER}
        spoken = api.post("/api/actions", "resident", json=answer).json()["id"]
        rig.run(3)
        paths = [
            path.replace("{id}", spoken)
            for method, path, handler in routes_of(api.app)
            if method == "GET" and Role.VIEWER in roles_of(handler)
        ]

        def leaks(role, words):
            replies = {x: api.get(x, role, params={"name": "Brannoc"}) for x in paths}
            assert all(reply.is_success for reply in replies.values())
            return {path for path, reply in replies.items() if words in reply.text.lower()}

        everywhere = {
            *("/api/events", "/api/journal", f"/api/operations/{spoken}"),
            *("/api/dashboard/character", "/api/dashboard/journal"),
        }
        assert leaks("operator", "swordfish") == everywhere
        assert leaks("viewer", "swordfish") == (everywhere if shown else set())
        assert "/api/events" in leaks("viewer", ALOUD)
        events = api.get("/api/events", "viewer").json()["events"]
        assert {"whisper", "hook"} <= {event["kind"] for event in events}
        api.service.residents.close()


@pytest.mark.parametrize("written,shown", [("", True), ("true", True), ("false", False)])
def test_the_setting_is_on_unless_it_is_turned_off(tmp_path, written, shown):
    (tmp_path / "env").write_text(f"REALMCTL_VIEWER_WHISPERS={written}\n")
    assert Settings.load(tmp_path / "env", {}).viewer_whispers is shown


def test_init_turns_it_off(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("etc/worldserver.conf"), CONF)
    assert CliRunner().invoke(init, catch_exceptions=False).exit_code == 0
    assert Settings.load(None, {}).viewer_whispers is False
