"""What `doctor` makes of each build that the script can report."""

import pytest

from realmctl.setup.bridge_script import shipped_version

OURS = {"module": 1, "bot_calls": "mod-realmctl", "http": "mod-realmctl"}
BUILDS = {
    "the module": (
        OURS,
        {"bindings.bot_calls": "mod-realmctl provides", "bindings.module": "1 is"},
    ),
    "mod-ale alone": (
        {"bot_calls": "mod-ale", "http": "mod-ale"},
        {"bindings.bot_calls": "mod-ale provides", "bindings.no_module": "HttpRequest"},
    ),
    "neither": (
        {"playerbots": False, "http": "mod-ale"},
        {"bindings.no_playerbots": "realmctl module install", "bindings.no_module": "optional"},
    ),
    "the module and no Playerbots": (
        {"playerbots": False, "module": 1, "http": "mod-realmctl"},
        {"bindings.no_playerbots": "add mod-playerbots", "bindings.module": "built in"},
    ),
    "a script that knows of no module": ({}, {}),
}


@pytest.mark.parametrize("fields,want", BUILDS.values(), ids=list(BUILDS))
def test_it_says_who_provides_what(rig, operator, fields, want):
    rig.apply("")
    hello = {"kind": "hello", "script": shipped_version(), "lua": "Lua 5.2", "uptime_s": 1}
    hello |= {"poll_ms": 750, "playerbots": True, "armor": True, "raw": False}
    hello |= {"protected": [], "always_protected": [], "hooks": []}
    rig.engine._live.apply(hello | fields, rig.clock())
    rig.run(4)
    told = {
        code: str(finding)
        for code, finding in operator.doctor().items()
        if code.startswith("bindings.") and code != "bindings.present"
    }
    assert told.keys() == want.keys()
    assert all(text in told[code] for code, text in want.items()), told
