"""An administrator's `realmctl` commands are answered where they were typed."""

import pytest

from reconciler.engine.operator.console import USAGE, Console

REALM = "loader: {initial_delay_s: 0}\nidentities: {Brannoc: {race: dwarf, class: warrior}}"


@pytest.fixture
def ask(rig):
    rig.world.add_account("Zaku", gm_level=3)
    rig.world.add_human("Zaku", online=True)
    rig.apply(REALM)
    rig.engine.participants.append(Console(rig.engine))

    def ask(text, at_console=False):
        start = "[realmctl] " if at_console else "To Zaku: "
        known = len(rig.world.log)
        rig.world.command(text) if at_console else rig.world.type_command("Zaku", text)
        rig.run(3)
        return "\n".join(line for line in rig.world.log[known:] if line.startswith(start))

    return ask


def test_each_command_is_answered_and_journalled(rig, ask):
    assert "1 bots, 1 others" in ask("realmctl status", at_console=True)
    assert "dwarf" in ask(".realmctl profile brannoc").lower()
    assert "(now)" in ask(".realmctl DAY Brannoc")
    assert "Zaku" in ask(".realmctl day Zaku").removeprefix("To Zaku: ")
    assert USAGE in ask(".realmctl")
    assert not rig.engine.reload_asked.is_set()
    assert "read again" in ask(".realmctl reload") and rig.engine.reload_asked.is_set()
    done = {(e.actor, e.reason) for e in rig.journal() if e.state == "succeeded"}
    assert {("console", "realmctl status"), ("game:Zaku", "realmctl reload")} <= done


def test_with_the_service_down_the_script_says_so_at_once(rig, ask):
    rig.stop_engine()
    rig.run(20)
    assert "realmctl does not answer" in ask(".realmctl status")
