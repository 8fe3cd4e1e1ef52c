"""Takes out of a plan what the connected Lua script can't do, and says how to get it."""

from collections import Counter
from collections.abc import Sequence

from reconciler.model.actions import Action, Login
from reconciler.model.plan import Blocked
from reconciler.model.server_build import GET_BOT_CALLS, UPGRADE_SCRIPT
from reconciler.model.world import Live

NO_BINDINGS = "this build of ALE has no Playerbots bindings, so it can't log in a bot"
REBUILD = GET_BOT_CALLS


def within_reach(actions: Sequence[Action], live: Live) -> tuple[list[Action], list[Blocked]]:
    """A step that is taken out takes the later steps of its subjects with it."""
    lacking = {need for need in {x.needs for x in actions} if need and not _can(live, need)}
    if not lacking:
        return list(actions), []
    possible: list[Action] = []
    stranded: set[str] = set()
    counts: Counter[str] = Counter()
    for action in actions:
        if action.needs and action.needs in lacking:
            counts[action.needs] += 1
        elif stranded.isdisjoint(action.subjects):
            possible.append(action)
            continue
        stranded.update(action.subjects)
    return possible, [_blocked(live, need, count) for need, count in sorted(counts.items())]


def _can(live: Live, need: str) -> bool:
    if need == Login.needs and not live.can_log_in:
        return False
    return live.operations is None or need in live.operations


def _blocked(live: Live, need: str, count: int) -> Blocked:
    if need == Login.needs and not live.can_log_in:
        return Blocked(f"{count} logins", NO_BINDINGS, REBUILD)
    message = f"version {live.script} of the Lua script has no `{need}` operation"
    return Blocked(f"{count} step{'s' * (count > 1)}", message, UPGRADE_SCRIPT)
