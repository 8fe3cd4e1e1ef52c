"""What `realmctl init` tells the operator: what it read, and what to do on the server."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path

from realmctl.setup.initialise import Initialised
from realmctl.setup.server import CONTAINER_HOME, DOCKER_HOST, Server
from reconciler.game.conf import variable_name
from reconciler.game.playerbots import account_prefix
from reconciler.plan.population.adoption import RANDOM_BOTS_OFF


def as_json(result: Initialised) -> str:
    name = variable_name if result.server.compose else str
    report = {
        "docker": result.server.compose is not None,
        "service": result.server.container.name if result.server.container else None,
        "written": [str(path) for path in result.written],
        "settings": result.origins,
        "translated": [asdict(part) for part in result.starter.translated],
        "not_translated": [each._asdict() for each in result.starter.untranslated],
        "random_bots_on": result.starter.random_bots_on,
        "server_needs": {name(key): value for key, value in result.server_needs.items()},
        "script_folder": str(_script_folder(result.server)),
        "warnings": result.warnings,
        "notes": result.notes,
    }
    return json.dumps(report, indent=2)


def as_text(result: Initialised) -> str:
    return "\n".join(_lines(result))


def _lines(result: Initialised) -> Iterator[str]:
    server = result.server
    yield f"Wrote {', '.join(map(str, result.written))}."
    yield from (f"  {name:<23} from {origin}" for name, origin in result.origins.items())
    if result.wrote_realm:
        for part in result.starter.translated:
            yield f"  {part.what}: {part.value}"
            yield from (f"    {source}" for source in part.sources)
        if result.starter.untranslated:
            yield "  not translated:"
            yield from (f"    {each}" for each in result.starter.untranslated)
    else:
        yield "Kept the realm that was already here."

    folder = str(_script_folder(server))
    yield "\n1. Install the bridge script:\n"
    yield "     realmctl bridge install " + (f'"{folder}"' if " " in folder else folder)
    if server.compose:
        yield from _compose_step(server, server.compose.override_file, result.server_needs)
    elif result.server_needs:
        yield f"\n2. Set these, in {server.config.files[0]} unless a place is named,"
        yield "   and restart the worldserver:\n"
        yield from _settings(server, result.server_needs, indent=5)
    else:
        yield "\n2. Restart the worldserver. Its configuration needs no change."
    yield "\n3. Check each link, then see the plan. Neither changes anything:\n"
    yield "     realmctl doctor\n     realmctl diff"
    if result.starter.random_bots_on:
        yield from _ways_forward(result)


def _compose_step(server: Server, override: Path, needs: Mapping[str, str]) -> Iterator[str]:
    assert server.container is not None
    yield f"\n2. Merge this into {override}, and run `{server.container.up}`:\n"
    yield f"     services:\n       {server.container.name}:"
    if needs:
        yield "         environment:"
        yield from _settings(server, needs, indent=11)
    if server.has_own_network:
        yield f'         extra_hosts:\n           - "{DOCKER_HOST}:host-gateway"'
    if server.script_folder() is None:
        inside = CONTAINER_HOME / server.config.text("ALE.ScriptPath", "lua_scripts")
        yield f"         volumes:\n           - ./lua_scripts:{inside}"


def _ways_forward(result: Initialised) -> Iterator[str]:
    server, playerbots = result.server, result.server.playerbots
    zeroed = ", so the realm's targets are 0" if result.wrote_realm else ""
    yield f"\nPlayerbots' random bots are still on{zeroed}. There are two ways forward."
    yield "\nBeside them: raise the targets. realmctl never touches a bot that it doesn't own."
    if playerbots.flag("DisabledWithoutRealPlayer", False):
        yield "Also set this, or every bot is logged out once the last human leaves:\n"
        stay = playerbots.keyed([("DisabledWithoutRealPlayer", "0")])
        yield from _settings(server, dict(stay), indent=5)
    yield "\nIn their place: set these, and restart the worldserver:\n"
    yield from _settings(server, dict(playerbots.keyed(RANDOM_BOTS_OFF)), indent=5)
    prefix = account_prefix(server.config)
    yield "\nThen keep the characters that players already know, before you raise the targets:\n"
    yield f"     realmctl adopt --account-prefix {prefix} --pool persistent"
    erasing = playerbots.key("DeleteRandomBotAccounts")
    yield f"\nLeave {erasing} at 0: it would erase adopted bots too."


def _settings(server: Server, values: Mapping[str, str], indent: int) -> Iterator[str]:
    """Lines to paste. A note gets its own line, since a .conf value runs to the end of its line."""
    margin = " " * indent
    for key, value in values.items():
        if server.compose:
            yield f'{margin}{variable_name(key)}: "{value}"'
            continue
        # The first of two equal keys wins, so a line added at the end would do nothing.
        if option := server.config.get(key):
            yield f"{margin}# in place of {option.origin}"
        yield f"{margin}{key} = " + (value if value.isdigit() else f'"{value}"')


def _script_folder(server: Server) -> Path:
    if folder := server.script_folder():
        return folder
    assert server.compose is not None
    return server.compose.override_file.with_name("lua_scripts")
