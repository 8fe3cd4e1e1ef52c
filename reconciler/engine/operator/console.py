"""Answers the `realmctl` commands that an administrator types at the console or in game."""

import secrets
import textwrap
from collections.abc import Sequence

from reconciler.database import DatabaseError
from reconciler.engine.engine import Engine
from reconciler.engine.loop.requested import KEY_PREFIX
from reconciler.engine.loop.session import Session
from reconciler.engine.report import explain
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Entry, Json, State
from reconciler.render.day import day_text
from reconciler.render.profile import profile_text
from reconciler.render.status import status_text

USAGE = "realmctl status, realmctl reload, realmctl profile NAME or realmctl day NAME"
#: The script shows no more than this; the width leaves room for letters of two bytes.
_MOST_LINES, _WIDTH = 60, 120
#: The rest of a burst is dropped, so that a stuck macro can't hold up the plan.
_MOST_IN_A_TURN = 5
_WAITS_S = 15


class Console:
    """A participant of the engine. The script has checked who may ask."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def turn(self, session: Session, events: Sequence[Json]) -> None:
        for asked in [event for event in events if event["kind"] == "console"][:_MOST_IN_A_TURN]:
            name = asked["who"][2] if "who" in asked else None
            try:
                text = self._answer(asked["text"].split(), session.now)
            except DatabaseError:
                raise
            except RealmctlError as error:
                text = error.one_line
            lines = [part for line in text.splitlines() for part in textwrap.wrap(line, _WIDTH)]
            message = {"kind": "answer", "to": name, "lines": lines[:_MOST_LINES]}
            actor, id_ = f"game:{name}" if name else "console", secrets.token_hex(12)
            entry = Entry(session.now, actor, "gm", State.PENDING, f"realmctl {asked['text']}")
            session.begin(KEY_PREFIX + id_, entry, message, operation_id=id_, waits_s=_WAITS_S)

    def _answer(self, words: list[str], now: float) -> str:
        engine, view = self._engine, self._engine.view
        match [word.lower() for word in words[:1]] + words[1:]:
            case ["status"]:
                return status_text(view.status)
            case ["reload"]:
                engine.reload_asked.set()
                return "The realm's files are read again. `realmctl status` shows what comes of it."
            case ["profile" | "day" as what, name]:
                actual, desired = view.actual, view.in_force
                if not (actual and desired):
                    return "No realm is in force yet. `realmctl status` says why."
                bot, catalog = explain.our_bot(actual, name), desired.catalog
                if what == "day":
                    day = explain.day_of(engine.store, actual, desired, bot)
                    return day_text(bot.name, day, catalog, desired.local(now).hour)
                return profile_text(explain.profile_of(engine.store, actual, desired, bot), catalog)
        return f"Type {USAGE}."
