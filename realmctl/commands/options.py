"""Options, exit codes and the question that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import rich_click as click
from click import get_current_context

from reconciler.model.errors import RealmctlError

if TYPE_CHECKING:
    from realmctl.settings import Settings

DONE, CHANGES, ERROR, HELD = range(4)

format_option = click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    show_default=True,
    help="How to print the result.",
)
path_argument = click.argument("path", type=click.Path(path_type=Path), default="realm")
rev_option = click.option("--rev", help="Read PATH at this git commit, not from the work tree.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Don't ask for confirmation.")


def load_settings() -> "Settings":
    from realmctl.settings import Settings

    env_file = get_current_context().find_root().params.get("env_file")
    return Settings.load(env_file, os.environ)


def confirm(question: str) -> None:
    try:
        agreed = click.confirm(question, err=True)
    except click.Abort:
        agreed = False
    if not agreed:
        raise RealmctlError("nothing was done", "answer y, or pass --yes")
