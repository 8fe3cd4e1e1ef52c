"""Reads what adoption must know beyond the roster: accounts, who uses them, and professions."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Row, column, select, table

from reconciler.database import Database
from reconciler.game.accounts import mark_for
from reconciler.model.catalog import PROFESSIONS
from reconciler.plan.population.adoption import GameAccount

# Not `online` or `totaltime`: a bot's session writes those too.
_account = table("account", *map(column, ("id", "username", "last_login", "email", "reg_mail")))
_access = table("account_access", column("id"), column("gmlevel"))
_skills = table("character_skills", column("guid"), column("skill"))

_OUR_MARK = mark_for("", "").rstrip(":") + ":"


def read_accounts(auth: Database) -> dict[int, GameAccount]:
    with auth.reading() as db:
        staff = set(db.scalars(select(_access.c.id).where(_access.c.gmlevel > 0)))
        return {
            row.id: GameAccount(row.id, row.username, tuple(_human_signs(row, row.id in staff)))
            for row in db.execute(select(_account))
        }


def account_names(auth: Database) -> dict[int, str]:
    """Unlike `read_accounts`, this is open to the read-only user."""
    with auth.reading() as db:
        return dict(db.execute(select(_account.c.id, _account.c.username)).all())


def read_professions(characters: Database) -> dict[int, tuple[int, ...]]:
    """Skill ids, by guid."""
    found: defaultdict[int, tuple[int, ...]] = defaultdict(tuple)
    query = select(_skills).where(_skills.c.skill.in_(list(PROFESSIONS))).order_by(_skills.c.skill)
    with characters.reading() as db:
        for guid, skill in db.execute(query):
            found[guid] += (skill,)
    return found


def _human_signs(account: Row[Any], is_staff: bool) -> Iterator[str]:
    if account.last_login:
        yield f"a game client logged in on {str(account.last_login)[:10]}"
    if account.email or (account.reg_mail and not account.reg_mail.startswith(_OUR_MARK)):
        yield "it has an email address"
    if is_staff:
        yield "it has a GM level"
