"""Which of the console's requests are asked about first: all but those known only to read."""

import re

from reconciler.engine.operator.hazards import console_command, hazard
from reconciler.engine.operator.lane import OperatorLane, SwitchedOff
from reconciler.engine.operator.requests import Command, Request

_READING_COMMAND = re.compile(
    r"[.!]?(server (info|debug)|account onlinelist|gm (list|ingame)|guild info"
    r"|commands|help|lookup|list|pinfo|baninfo|banlist)( |$)",
    re.IGNORECASE,
)
_READING_METHOD = re.compile(r"(Get|Is|Has|Can)[A-Z]")


def question_about(request: Request) -> str | None:
    if why := hazard(request):
        return why
    if (command := console_command(request)) is not None:
        reads_only = _READING_COMMAND.match(command.strip())
    else:
        reads_only = _READING_METHOD.match(getattr(request, "method", ""))
    return None if reads_only else "it may change the realm, and realmctl can't undo that"


def has_soap(lane: OperatorLane) -> bool:
    try:
        lane.check(Command(kind="soap", command="server info", confirm=True))
    except SwitchedOff:
        return False
    return True
