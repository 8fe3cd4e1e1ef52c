"""`gm`: one GM command, confirmed and journalled, by SOAP or else through the bridge."""

import secrets
import time
from typing import TYPE_CHECKING

import rich_click as click

from realmctl.commands import ale
from realmctl.commands.options import confirm, load_settings
from realmctl.terminal import tell

if TYPE_CHECKING:
    from realmctl.realm import Realm
    from reconciler.engine.operator.requests import Request
    from reconciler.game.soap import Soap
    from reconciler.model.journal import Json


@click.command(context_settings=ale.TAKES_DASHES)
@click.argument("words", metavar="COMMAND", nargs=-1, required=True)
@ale.lane_options
def gm(words: tuple[str, ...], yes: bool, timeout: float, output: str) -> int:
    """Run a GM command. With SOAP its output is printed; without, it is in the server's log.

    \b
    realmctl gm "server info"
    realmctl gm --yes "announce Restart in ten minutes"
    """
    from realmctl.realm import open_realm
    from realmctl.soap import soap_client
    from realmctl.submit import request_of, through_bridge
    from reconciler.engine.operator.hazards import hazard, redact, reloads_ale

    if stray := [word for word in words if word.startswith("--")]:
        raise click.UsageError(f"no such option {stray[0]}; put the whole command in quotes")
    command = " ".join(words).strip()
    request = request_of(
        {"kind": "command", "command": command, "confirm": True, "expires_in_s": timeout}
    )
    settings = load_settings()
    with open_realm(settings) as realm:
        if not yes:
            warning = f"{why}.\n" if (why := hazard(request)) else ""
            confirm(f"{warning}Run `{redact(command)}` on the {realm.game.mode()} realm?")
        outcome = None
        if (soap := soap_client(settings, timeout)) and not reloads_ale(request):
            outcome = _by_soap(realm, soap(), request, command)
        return ale.show_outcome(outcome or through_bridge(settings, realm, request), output)


def _by_soap(realm: "Realm", soap: "Soap", request: "Request", command: str) -> "Json | None":
    """None if SOAP is out of reach, so that the command has certainly not run."""
    from realmctl.realm import actor
    from reconciler.engine.loop.requested import with_result
    from reconciler.engine.operator.lane import entry_for
    from reconciler.engine.operator.record import operation_json
    from reconciler.engine.operator.soap import run_by_soap
    from reconciler.model.journal import Operation, State
    from reconciler.store.changes import Changes

    realm.prepare_to_write()
    id_ = secrets.token_hex(12)
    entry = entry_for(request, actor(), time.time())._replace(operation=id_)
    realm.store.save(Changes(entries=[entry]))
    ended = entry._replace(state=State.UNKNOWN, detail="interrupted while it waited for SOAP")
    try:
        outcome = run_by_soap(soap, command)
        state = State.DEFERRED if outcome.unreachable else outcome.state
        ended = entry._replace(state=state, detail=outcome.error)
        if state is State.SUCCEEDED:
            ended = with_result(ended, outcome.output)
    finally:
        realm.store.save(Changes(entries=[ended._replace(time=time.time())]))
    if outcome.unreachable:
        tell(f"{outcome.error}\nSending it through the Lua bridge instead.")
        return None
    answer = {"value": outcome.output}
    return operation_json(
        Operation(id_, "", {"kind": "soap"}, ended, state=state, open=False, answer=answer)
    )
