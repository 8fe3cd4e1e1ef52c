"""Options and arguments that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import rich_click as click

if TYPE_CHECKING:
    from realmctl.settings import Settings

format_option = click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    show_default=True,
    help="How to print the result.",
)
path_argument = click.argument("path", type=click.Path(path_type=Path), default="realm")
yes_option = click.option("--yes", "-y", is_flag=True, help="Don't ask for confirmation.")


def load_settings() -> "Settings":
    from realmctl.settings import Settings

    env_file = click.get_current_context().find_root().params.get("env_file")
    return Settings.load(env_file, os.environ)
