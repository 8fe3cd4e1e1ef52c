"""A GM command by SOAP, with its outcome in the journal's terms. It waits on the network."""

from typing import TYPE_CHECKING, NamedTuple

from reconciler.engine.operator.hazards import scrub
from reconciler.model.journal import State

if TYPE_CHECKING:
    from reconciler.game.soap import Soap

#: As much as the Lua bridge allows a result.
MAX_OUTPUT_CHARS = 65_536
_MAX_ERROR_CHARS = 4000


class SoapOutcome(NamedTuple):
    state: State
    output: str | None = None
    error: str | None = None
    #: Nothing was sent, so the command can go another way.
    unreachable: bool = False


def run_by_soap(client: "Soap", command: str) -> SoapOutcome:
    # zeep is slow to import and large, and most realms have SOAP off.
    from reconciler.game import soap

    try:
        output = scrub(client.execute(command), command)
    except soap.SoapError as error:
        state = State.UNKNOWN if isinstance(error, soap.SoapUnknownOutcome) else State.FAILED
        text = scrub(error.one_line, command)
        return SoapOutcome(
            state, None, text[:_MAX_ERROR_CHARS], isinstance(error, soap.SoapRefused)
        )
    if len(output) > MAX_OUTPUT_CHARS:
        output = f"{output[:MAX_OUTPUT_CHARS]}\n… cut at {MAX_OUTPUT_CHARS} characters"
    return SoapOutcome(State.SUCCEEDED, output)
