"""`forget-player`: erases what one player said, for a player who asks."""

import time

import rich_click as click

from realmctl.commands.options import confirm, format_option, load_settings, yes_option
from realmctl.terminal import print_json, tell
from reconciler.model.errors import RealmctlError


@click.command("forget-player")
@click.argument("name")
@yes_option
@format_option
def forget_player(name: str, yes: bool, output: str) -> None:
    """Erase what one player's character said, and what residents answered and remember of it.

    The words leave memories, events, backups and the journal, whose entries stay.
    """
    from realmctl.realm import actor, open_realm
    from reconciler.model.journal import Entry, State
    from reconciler.model.names import canonical
    from reconciler.model.realm.words import quoted
    from reconciler.store.changes import Changes
    from reconciler.store.forgetting import erase, traces_of

    name = canonical(name.strip())
    if not (name.isalpha() and len(name) <= 12):
        raise RealmctlError(
            f"{quoted(name)} is no character's name", "give it as the game shows it"
        )
    with open_realm(load_settings()) as realm:
        realm.prepare_to_write()
        with realm.store.reading() as db:
            counts = traces_of(db, name).counts()
        if any(counts.values()):
            if not yes:
                tell(f"Held of {name}: {_listed(counts)}.")
                confirm("Erase the words for good?")
            with realm.store.database.writing() as db:
                traces = traces_of(db, name)
                if traces.is_being_answered and realm.store.running_status(time.time()):
                    raise RealmctlError(
                        f"a resident is answering {name} just now, so nothing was erased",
                        "run it again in a few seconds",
                    )
                erase(db, traces)
                counts, reason = traces.counts(), f"erased what {name} said"
                entry = Entry(time.time(), actor(), "forget_player", State.SUCCEEDED, reason, name)
                Changes(entries=[entry._replace(after=dict(counts))]).save(db)
    if output == "json":
        print_json({"player": name, "erased": counts})
    elif any(counts.values()):
        click.echo(f"Erased the words of {name}: {_listed(counts)}.")
    else:
        click.echo(f"Nothing that {name} said is held. If that is a surprise, check the spelling.")


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{what.replace('_', ' ')} {count}" for what, count in counts.items())
