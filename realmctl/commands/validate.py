"""`validate`: checks the files, and needs no server."""

from pathlib import Path
from typing import TYPE_CHECKING

import rich_click as click

from realmctl.commands.options import DONE, ERROR, format_option, path_argument
from realmctl.terminal import print_json, read_realm
from reconciler.model.problems import InvalidRealm, Problem

if TYPE_CHECKING:
    pass


@click.command()
@path_argument
@format_option
def validate(path: Path, output: str) -> int:
    """Check the realm's files, offline, and report every error.

    \b
    realmctl validate
    realmctl validate realm.yaml --format json
    """
    from reconciler.source import load

    if output == "text":
        artifact = read_realm(path, None)
        realm = artifact.realm
        bots = sum(pool.target for pool in realm.pools.values())
        click.echo(
            f"{path} is valid: {bots} pool bots, {len(realm.identities)} identities, "
            f"{len(realm.protected)} protected, {len(realm.zones)} zone edits."
        )
        return DONE
    try:
        warnings = load(path).warnings
    except InvalidRealm as error:
        print_json(
            {"valid": False, "errors": [*map(_problem_json, error.problems)], "warnings": []}
        )
        return ERROR
    print_json({"valid": True, "errors": [], "warnings": [*map(_problem_json, warnings)]})
    return DONE


def _problem_json(problem: Problem) -> dict[str, object]:
    return {**problem.at._asdict(), "message": problem.message, "hint": problem.hint}
