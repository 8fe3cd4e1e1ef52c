"""`adopt` and `release`: existing characters become ours, and stop being so."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, TypeVar

import rich_click as click

from realmctl.commands import options
from realmctl.commands.options import confirm, load_settings
from realmctl.terminal import print_json, tell
from reconciler.model.errors import RealmctlError

if TYPE_CHECKING:
    from realmctl.realm import Realm
    from realmctl.settings import Settings
    from reconciler.engine.state.observe import ActualState
    from reconciler.model.inventory import Bot
    from reconciler.plan.desired import DesiredState
    from reconciler.plan.population.adoption import Adoption

F = TypeVar("F", bound=Callable[..., object])

_KINDS = ("persistent", "temporary")
_POOLS = tuple(f"{faction}/{kind}" for faction in ("alliance", "horde") for kind in _KINDS)
_HUMANS_FLAG = "--include-human-accounts"


def _shared_options(command: F) -> F:
    for option in (
        options.format_option,
        options.yes_option,
        click.option("--dry-run", is_flag=True, help="Only show the preview."),
        click.option("--all", "everything", is_flag=True, help="List every character."),
        click.option(
            "--realm",
            "path",
            type=click.Path(path_type=Path),
            help="The realm's files.  [default: ./realm, or else what was last applied]",
        ),
        click.argument("names", nargs=-1),
    ):
        command = option(command)
    return command


@click.command()
@click.option("--account", "accounts", multiple=True, help="This account's characters; repeatable.")
@click.option("--account-prefix", help="Those of every account whose name starts with this.")
@click.option(
    "--pool",
    type=click.Choice(_KINDS, case_sensitive=False),
    help="Into this pool of each one's faction.",
)
@click.option("--identity", is_flag=True, help="As named identities.")
@click.option(_HUMANS_FLAG, "humans", is_flag=True, help="Also from accounts that people use.")
@_shared_options
def adopt(
    names: tuple[str, ...],
    accounts: tuple[str, ...],
    account_prefix: str | None,
    pool: str | None,
    identity: bool,
    humans: bool,
    path: Path | None,
    everything: bool,
    dry_run: bool,
    yes: bool,
    output: str,
) -> None:
    """Take over existing characters, as they are. It shows a preview and asks.

    What Playerbots still controls is refused. An account that a person seems to use needs its own
    answer, which --yes doesn't give. Stop `realmctl serve` first.

    \b
    realmctl adopt --account-prefix rndbot --pool persistent
    realmctl adopt Brannoc --identity
    """
    from contextlib import closing
    from functools import partial

    from realmctl.realm import actor, open_realm
    from reconciler.database import Database
    from reconciler.engine.adoption import Adopter, Selection
    from reconciler.game.playerbots import read_manager
    from reconciler.model.names import canonical
    from reconciler.render import adoption as render

    if sum(map(bool, (names, accounts, account_prefix))) != 1:
        raise click.UsageError("Give character names, or --account, or --account-prefix.")
    settings = load_settings()
    with (
        open_realm(settings) as realm,
        closing(Database(_playerbots_url(settings), "REALMCTL_PLAYERBOTS_DB")) as playerbots,
    ):
        actual, desired = _look(realm, path, dry_run)
        declared = bool(names) and all(canonical(name) in desired.identities for name in names)
        if (pool and identity) or not (pool or identity or declared):
            raise click.UsageError("Give either --pool persistent|temporary, or --identity.")
        config = settings.server.config if settings.server else None
        manager = partial(read_manager, playerbots, config)
        selection = Selection(names, accounts, account_prefix)
        adopter = Adopter(realm.game, realm.store, manager, desired, selection, pool)
        adoption = adopter.preview(actual)
        refusals = _refusals(adoption, settings)
        if refusals and (names or not (adoption.bots or adoption.already_ours)):
            raise RealmctlError("\n".join(["nothing was adopted", *refusals]))
        rows = actual.observed.roster.characters
        notes = [*refusals, *render.adoption_notes(adoption, manager(), desired, rows)]
        report = _Report("adopt", output, everything, adoption.bots, notes)
        if dry_run or not adoption.bots:
            return report.unchanged()
        left_out = set() if humans else _accounts_without_consent(adoption, yes)
        if left_out:
            adoption = adopter.preview(actual, left_out)
            if names or not adoption.bots:
                raise RealmctlError(
                    "nothing was adopted, since a person seems to use the account",
                    f"if its characters are really to become bots, pass {_HUMANS_FLAG}",
                )
            tell(f"Leaving out the accounts that people use; {_HUMANS_FLAG} takes them too.")
        if not yes:
            confirm(f"Adopt {render.counted(adoption.bots)}?")
        adopter.adopt(adoption, left_out, actor(), time.time())
        return report.done("Adopted", adoption.bots, realm.look(), desired)


@click.command()
@click.option(
    "--pool",
    type=click.Choice((*_POOLS, *_KINDS), case_sensitive=False),
    metavar="POOL",
    help="A whole pool, such as horde/persistent; without a faction, both.",
)
@_shared_options
def release(
    names: tuple[str, ...],
    pool: str | None,
    path: Path | None,
    everything: bool,
    dry_run: bool,
    yes: bool,
    output: str,
) -> None:
    """Hand characters back intact: only realmctl's records of them go.

    It also drops the record of one that was renamed or is gone. Stop `realmctl serve` first.

    \b
    realmctl release Brannoc
    realmctl release --pool alliance/persistent
    """
    from realmctl.realm import actor, open_realm
    from reconciler.engine import adoption
    from reconciler.render.adoption import counted, release_notes

    if bool(names) == bool(pool):
        raise click.UsageError("Give either character names, or --pool.")
    with open_realm(load_settings()) as realm:
        actual, desired = _look(realm, path, dry_run)
        bots = adoption.to_release(actual, names, {p for p in _POOLS if pool and p.endswith(pool)})
        notes = [*release_notes(bots, desired, actual.observed.roster.characters)] if bots else []
        report = _Report("release", output, everything, bots, notes)
        if dry_run or not bots:
            return report.unchanged()
        if not yes:
            confirm(f"Release {counted(bots)}?")
        adoption.release(realm.game, realm.store, bots, actor(), time.time())
        return report.done("Released", bots, realm.look(), desired)


class _Report:
    """Shows the preview at once, and later what came of it."""

    def __init__(
        self, verb: str, output: str, everything: bool, bots: Sequence["Bot"], notes: list[str]
    ) -> None:
        from reconciler.render.adoption import bots_text

        self._as_json, self._bots, self._notes = output == "json", bots, notes
        listing = bots_text(verb, bots, everything=everything) if bots else f"Nothing to {verb}."
        click.echo("\n\n".join([listing, *notes]) + "\n" * bool(bots), err=self._as_json)

    def unchanged(self) -> None:
        self._print_json(self._bots, done=False)

    def done(
        self, past: str, bots: Sequence["Bot"], actual: "ActualState", desired: "DesiredState"
    ) -> None:
        from reconciler.render.adoption import counted, next_plan_text, target_advice

        plan = actual.plan(desired)
        lines = [f"{past} {counted(bots)}.", *target_advice(bots, plan), next_plan_text(plan)]
        click.echo("\n".join(lines), err=self._as_json)
        self._print_json(bots, done=True, next_plan_empty=plan.converged)

    def _print_json(self, bots: Sequence["Bot"], **fields: bool) -> None:
        from reconciler.render.adoption import bot_json

        if self._as_json:
            print_json({**fields, "characters": [*map(bot_json, bots)], "notes": self._notes})


def _look(realm: "Realm", path: Path | None, dry_run: bool) -> tuple["ActualState", "DesiredState"]:
    from realmctl.terminal import read_realm
    from reconciler.plan.desired import DesiredState

    actual = realm.look()
    if actual.status and not dry_run:
        realm.refuse_if_controlled()
    if path is None and not Path("realm").exists():
        return actual, actual.applied_state()
    return actual, DesiredState(read_realm(path or Path("realm"), None))


def _playerbots_url(settings: "Settings") -> str:
    if settings.playerbots_db is None:
        raise RealmctlError(
            "REALMCTL_PLAYERBOTS_DB is not set, so there is no telling which characters "
            "Playerbots' random-bot manager controls",
            "set it to the value of PlayerbotsDatabaseInfo in playerbots.conf",
        )
    return settings.playerbots_db


def _refusals(adoption: "Adoption", settings: "Settings") -> list[str]:
    from realmctl.setup.server import how_to_set_playerbots
    from reconciler.plan.population.adoption import RANDOM_BOTS_OFF
    from reconciler.render.adoption import EMPTY_QUEUES, some

    by_fix: dict[str, list[str]] = {}
    for obstacle, names in adoption.refused.items():
        fix = obstacle.hint or how_to_set_playerbots(settings.server, obstacle.settings)
        if obstacle.settings == RANDOM_BOTS_OFF:
            fix += f"\nwarning: {EMPTY_QUEUES}."
        by_fix.setdefault(fix, []).append(f"Refused {some(names)}: {obstacle.reason}")
    return ["\n".join([*lines, indent(f"hint: {fix}", "  ")]) for fix, lines in by_fix.items()]


def _accounts_without_consent(adoption: "Adoption", yes: bool) -> set[int]:
    from reconciler.render.adoption import some

    accounts = adoption.used_by_humans
    if not accounts:
        return set()
    question = (
        f"People seem to use {some([account.name for account in accounts])}. "
        "Let realmctl log in and move their characters as bots?"
    )
    try:
        agreed = not yes and click.confirm(question, err=True)
    except click.Abort:
        agreed = False
    return set() if agreed else {account.id for account in accounts}
