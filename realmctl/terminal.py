"""What commands and the demo print: results on stdout, and remarks on stderr."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import rich_click as click

if TYPE_CHECKING:
    from reconciler.engine.state.observe import ActualState
    from reconciler.model.artifact import Artifact
    from reconciler.model.plan import Plan

_COLOURS = {"  +": "green", "  -": "red", "  ~": "yellow", "Blo": "red", "Sta": "red", "Hel": "red"}


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))


def tell(message: str) -> None:
    """Progress and remarks, which must not mix with a result that is piped."""
    click.echo(message, err=True)


def read_realm(path: Path, rev: str | None) -> "Artifact":
    from reconciler.source import load, load_revision

    artifact = load(path) if rev is None else load_revision(path, rev)
    for warning in artifact.warnings:
        tell(f"warning: {warning}")
    return artifact


def show_plan(
    plan: "Plan", actual: "ActualState", output: str, *, everything: bool = False, err: bool = False
) -> None:
    from reconciler.render.plan import plan_json, plan_markdown, plan_text

    remarks = actual.remarks()
    if output == "json":
        fields = plan_json(plan)
        print_json({"mode": actual.mode, **fields, "notes": [*fields["notes"], *remarks]})
    elif output == "markdown":
        click.echo("\n\n".join([plan_markdown(plan, everything=everything), *remarks]))
    else:
        if remarks:
            tell("\n".join(remarks) + "\n")
        text = plan_text(plan, everything=everything)
        click.echo(_coloured(text) if sys.stdout.isatty() else text, err=err)


def _coloured(text: str) -> str:
    def colour(line: str) -> str:
        step, mark, reason = line.partition("  # ")
        return click.style(step, _COLOURS.get(line[:3])) + click.style(mark + reason, dim=True)

    return "\n".join(map(colour, text.split("\n")))
