"""`decide`: one decision of a resident's, by hand."""

from typing import TYPE_CHECKING

import rich_click as click

from realmctl.commands.options import DONE, ERROR, format_option, load_settings
from realmctl.terminal import print_json, tell

if TYPE_CHECKING:
    from realmctl.settings import Settings
    from reconciler.model.journal import Json


@click.command()
@click.argument("name")
@click.option("--show-prompt", is_flag=True, help="Also print what a model is told.")
@click.option("--dry-run", is_flag=True, help="Decide, but do nothing.")
@format_option
def decide(name: str, show_prompt: bool, dry_run: bool, output: str) -> int:
    """Have a resident make one decision now. With no service running, it is only shown."""
    from realmctl.realm import open_realm
    from reconciler.engine.residents.by_hand import rehearse
    from reconciler.engine.residents.situation import resident_named
    from reconciler.render.residents import decision_text

    settings = load_settings()
    with open_realm(settings) as realm:
        actual = realm.look()
        for remark in actual.remarks():
            tell(remark)
        desired = actual.applied_state()
        bot = resident_named(actual.inventory.bots, desired, name)
        report = _through_service(settings, bot.name, dry_run) if actual.status else None
        if report is None:
            tell("No service answers, so nothing will be done; `realmctl serve` starts one.")
            report = rehearse(
                realm.store, actual, desired, bot, settings.llm_url, settings.llm_api_key
            )
    if not show_prompt:
        del report["prompt"]
    if output == "json":
        print_json(report)
    else:
        click.echo(decision_text(report))
    return ERROR if report["refused"] else DONE


def _through_service(settings: "Settings", name: str, dry_run: bool) -> "Json | None":
    from realmctl.client import post
    from reconciler.engine.residents.scheduler import LONGEST_DECISION_S

    route, body = f"/api/residents/{name}/decide", {"dry_run": dry_run}
    return post(settings, route, body, expecting="decision", wait_s=LONGEST_DECISION_S)
