"""`ale`: the operator lane from the command line."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import rich_click as click

from realmctl.commands import options
from realmctl.commands.options import confirm, load_settings
from realmctl.terminal import print_json, tell

if TYPE_CHECKING:
    from reconciler.model.journal import Json

Handler = Callable[..., int]

#: So that an argument such as -9465.5 isn't taken for an option.
TAKES_DASHES = {"ignore_unknown_options": True}


def lane_options(handler: Handler) -> Handler:
    timeout = click.option(
        "--timeout",
        type=click.FloatRange(1, 3600),
        default=60,
        show_default=True,
        metavar="S",
        help="How long to wait. What the worldserver hasn't fetched by then never runs.",
    )
    return options.yes_option(timeout(options.format_option(handler)))


def _values(_: click.Context, __: click.Parameter, words: tuple[str, ...]) -> list[Any]:
    def value(word: str) -> Any:
        if word.startswith("--"):
            raise click.BadParameter(f"no such option {word}; as text, write it in double quotes")
        try:
            return json.loads(word, parse_constant=str)
        except (ValueError, RecursionError):
            return word

    return list(map(value, words))


_arguments = click.argument("args", nargs=-1, callback=_values)


@click.group()
def ale() -> None:
    """Call anything that ALE exposes, wait, and print the result.

    It goes through the running service or, if there is none, hosts the bridge for a moment. An
    argument that is JSON (5, true, "5", {"$player": "Zaku"}) is that value; any other is text.

    \b
    realmctl ale global SendWorldMessage "The world is changing."
    realmctl ale player Zaku GetHealth
    realmctl ale bot Brannoc DoSpecificAction follow
    realmctl ale hook player duel_start
    """


@ale.command("command")
@click.argument("command")
@lane_options
def console(**given: Any) -> int:
    """Queue a console command. Its output goes to the worldserver's log."""
    return _operate("command", **given)


@ale.command("global", context_settings=TAKES_DASHES)
@click.argument("method")
@_arguments
@lane_options
def global_(**given: Any) -> int:
    """Call one of ALE's global functions."""
    return _operate("global", **given)


@ale.command(context_settings=TAKES_DASHES)
@click.argument("player")
@click.argument("method")
@_arguments
@lane_options
def player(**given: Any) -> int:
    """Call a method of a player who is online, human or bot."""
    return _operate("player", **given)


@ale.command(context_settings=TAKES_DASHES)
@click.argument("player")
@click.argument("method")
@_arguments
@lane_options
def bot(**given: Any) -> int:
    """Call a method of a bot's Playerbots AI."""
    return _operate("playerbotAI", **given)


@ale.command(context_settings=TAKES_DASHES)
@click.argument("source")
@_arguments
@lane_options
def raw(**given: Any) -> int:
    """Run Lua, with ARGS as `...`. It needs ALE_RAW_EXEC_ENABLED and AzerothAI.AllowRaw."""
    return _operate("raw", **given)


@ale.command()
@click.argument("family")
@click.argument("event")
@lane_options
def hook(**given: Any) -> int:
    """Subscribe to an ALE event, by name or number. `realmctl events --follow` shows it."""
    return _operate("hook", **given)


@ale.command()
@click.argument("family")
@click.argument("event")
@lane_options
def unhook(**given: Any) -> int:
    """End a subscription that `hook` made."""
    return _operate("unhook", **given)


@ale.command("reload")
@lane_options
def reload_ale(**given: Any) -> int:
    """Reload ALE's scripts safely. `reload ale` on the console can crash the worldserver."""
    return _operate("reload", **given)


def _operate(kind: str, *, yes: bool, timeout: float, output: str, **fields: Any) -> int:
    from realmctl.realm import open_realm
    from realmctl.submit import request_of, through_bridge
    from reconciler.engine.operator.hazards import hazard

    request = request_of({"kind": kind, "expires_in_s": timeout, "confirm": True, **fields})
    settings = load_settings()
    if not yes and (why := hazard(request)):
        confirm(f"{why}. Go ahead?")
    with open_realm(settings) as realm:
        return show_outcome(through_bridge(settings, realm, request), output)


def show_outcome(outcome: "Json", output: str) -> int:
    if output == "json":
        print_json(outcome)
    elif "result" in outcome:
        result = outcome["result"]
        for value in result if isinstance(result, list) else [result]:
            click.echo(
                _safe(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
            )
    if "error" in outcome:
        tell(_safe(f"{'error' if outcome['state'] == 'failed' else 'unknown'}: {outcome['error']}"))
    return options.ERROR if "error" in outcome else options.DONE


def _safe(text: str) -> str:
    from reconciler.render.table import printable

    return "\n".join(map(printable, text.expandtabs().split("\n")))
