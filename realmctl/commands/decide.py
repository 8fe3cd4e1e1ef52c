"""`decide`: one decision of a resident's, by hand."""

from typing import TYPE_CHECKING

import rich_click as click

from realmctl.commands.options import DONE, ERROR, format_option, load_settings, print_json, tell
from reconciler.model.errors import RealmctlError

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
    from reconciler.engine.residents_hand import rehearse
    from reconciler.engine.residents_situation import resident_named
    from reconciler.render.residents import decision_text

    settings = load_settings()
    with open_realm(settings) as realm:
        sight = realm.look()
        for remark in sight.remarks():
            tell(remark)
        wishes = sight.applied_wishes()
        bot = resident_named(sight.inventory.bots, wishes, name)
        if sight.status:
            report = _through_service(settings, bot.name, dry_run)
        else:
            tell("No service is running, so nothing will be done; `realmctl serve` starts one.")
            report = rehearse(realm.store, sight, wishes, bot, settings.llm_url)
    if not show_prompt:
        del report["prompt"]
    if output == "json":
        print_json(report)
    else:
        click.echo(decision_text(report))
    return ERROR if report["refused"] else DONE


def _through_service(settings: "Settings", name: str, dry_run: bool) -> "Json":
    import httpx

    from reconciler.engine.residents import LONGEST_DECISION_S

    _, token = settings.require_service()
    try:
        response = httpx.post(
            f"{settings.url}/api/residents/{name}/decide",
            json={"dry_run": dry_run},
            headers={"Authorization": f"Bearer {token}"},
            timeout=httpx.Timeout(5, read=LONGEST_DECISION_S),
            trust_env=False,
        )
        reply: Json = response.json()
    except (httpx.HTTPError, ValueError) as error:
        raise RealmctlError(f"can't use the service: {error}", "check REALMCTL_URL") from None
    if response.is_error:
        raise RealmctlError(reply["message"], reply["hint"])
    return reply
