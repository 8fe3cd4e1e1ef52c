"""`serve`: reconciles for as long as it runs."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

import rich_click as click

from realmctl.commands.options import format_option, load_settings


@click.command()
@click.argument("path", type=click.Path(path_type=Path), required=False)
@click.option("--git", "url", metavar="URL", help="Follow this repository instead of a folder.")
@click.option("--ref", help="Its branch or tag.  [default: the repository's own]")
@click.option("--path", "subfolder", metavar="DIR", help="The realm within it.  [default: realm]")
@click.option(
    "--interval",
    type=click.FloatRange(min=0.1),
    metavar="S",
    help="Seconds between looks at the source.  [default: 60 for git, 2 for a folder]",
)
@format_option
def serve(
    path: Path | None,
    url: str | None,
    ref: str | None,
    subfolder: str | None,
    interval: float | None,
    output: str,
) -> None:
    """Keep the realm as its files say, through edits and restarts. --format json is for its logs.

    \b
    realmctl serve
    realmctl serve --git git@example.org:me/my-realm.git --ref main --path realm
    """
    if url is None and (ref or subfolder):
        raise click.UsageError("--ref and --path go with --git")
    if url is not None and path is not None:
        raise click.UsageError("give either PATH or --git; --path names a folder in the repository")

    from realmctl import logs
    from realmctl.hosting import Host
    from realmctl.realm import open_realm
    from realmctl.setup.addresses import shown_url
    from realmctl.signals import stopping_on_signals, wait_for
    from reconciler.source import FolderSource, GitSource, Source

    logs.configure(as_json=output == "json")
    settings = load_settings()
    with ExitStack() as stack:
        source: Source
        if url is None:
            source = FolderSource(path or "realm", interval or 2)
        else:
            cache = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="realmctl-")))
            source = GitSource(url, ref, subfolder or "realm", cache, interval or 60)
        host = Host(settings, stack.enter_context(open_realm(settings)), "serve")
        host.engine.listeners.append(logs.log_entry)
        host.engine.watchers.append(logs.ConditionLog())
        with stopping_on_signals(host.stop), host.running():
            mode = host.engine.view.status["mode"]
            address = shown_url(settings.url)
            logs.log.info("serving", realm=mode, source=source.describe(), address=address)
            logs.log.info("the dashboard takes the operator or viewer token", url=f"{address}/")
            host.follow(source)
            wait_for(host.stop)
    logs.log.info("stopped")
