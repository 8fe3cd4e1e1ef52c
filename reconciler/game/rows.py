"""Reads the characters and auth databases. The two may be on different hosts, so nothing joins."""

import json
from collections.abc import Collection
from sys import intern
from typing import Any, Literal

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    cast,
    column,
    func,
    inspect,
    select,
    table,
)

from reconciler.database import Database, many_rows
from reconciler.game.accounts import placed
from reconciler.game.spawns import Spawns
from reconciler.model.world import Character, Roster

Mode = Literal["live", "simulation"]

_FRIEND = 1
_BUNDLED = 500

characters = table(
    "characters",
    *map(column, ("guid", "account", "name", "race", "class", "gender", "level", "zone")),
    *map(column, ("online", "creation_date")),
)
_members = table("guild_member", column("guid"), column("guildid"), column("rank"))
_guilds = table("guild", column("guildid"), column("name"))
_social = table("character_social", column("guid"), column("friend"), column("flags", Integer))
_name_lists = [table(name, column("name")) for name in ("reserved_name", "profanity_name")]
_uptime = table("uptime", column("realmid"), column("starttime"), column("uptime"))
_marks = table("account", column("id"), column("username"), column("reg_mail"))

_is_friend = _social.c.flags.bitwise_and(_FRIEND) != 0


class Game:
    def __init__(self, auth: Database, characters: Database, world: Database | None = None) -> None:
        self.auth = auth
        self.characters = characters
        self.spawns = Spawns(world) if world else None

    def mode(self) -> Mode:
        with self.characters.reading() as db:
            return "simulation" if inspect(db).has_table("simulation") else "live"

    def roster(self, mark: str, realm_id: int | None, any_store: bool = False) -> Roster:
        """`mark` is a LIKE pattern, escaped with a slash, for the accounts that we made, or that
        `any_store` made for a characters database of this name."""
        with self.characters.reading() as db:
            rows = {row.guid: row for row in self._characters(db)}
            forbidden = {
                name.lower() for names in _name_lists for name in db.scalars(select(names.c.name))
            }
            guilds = {name.lower(): id_ for id_, name in db.execute(select(_guilds))}
            friends = db.execute(select(_social.c.guid, _social.c.friend).where(_is_friend))
            friendships = [(guid, friend) for guid, friend in friends]
        with self.auth.reading() as db:
            marked = self._marked(db, mark, any_store, rows.values())
            start = _uptime.c.starttime
            started = select(func.max(start), func.max(start + _uptime.c.uptime))
            if realm_id is not None:
                started = started.where(_uptime.c.realmid == realm_id)
            run, alive_at = (int(moment or 0) for moment in db.execute(started).one())
        return Roster(rows, forbidden, guilds, friendships, marked, run, alive_at)

    def by_guid(self, guids: Collection[int]) -> dict[int, Character]:
        return {row.guid: row for row in self._where(characters.c.guid.in_(guids))} if guids else {}

    def on_accounts(self, accounts: Collection[int]) -> list[Character]:
        return self._where(characters.c.account.in_(accounts)) if accounts else []

    def named(self, name: str) -> list[Character]:
        return self._where(characters.c.name == name)

    def acquaintances(self, character: Character) -> list[Character]:
        """Everyone who shares its guild or has it as a friend."""
        guild = select(_members.c.guid).where(_members.c.guildid == character.guild)
        friends = select(_social.c.guid).where(_social.c.friend == character.guid, _is_friend)
        with self.characters.reading() as db:
            guids = [*db.scalars(guild), *db.scalars(friends)]
        return list(self.by_guid(guids).values())

    def close(self) -> None:
        self.auth.close()
        self.characters.close()
        if self.spawns:
            self.spawns.world.close()

    def _marked(
        self, auth: Connection, mark: str, any_store: bool, rows: Collection[Character]
    ) -> dict[str, int]:
        """Realms can share the auth database, with characters databases of one name on two hosts.

        So an account that wasn't made for this host, and holds no character here, may be another
        realm's. It is still ours if it has our store's id and no other realm runs: we have moved.
        """
        stamp, here = _marks.c.reg_mail, placed("", self.characters.place)
        matches = stamp.like(mark, "/") | stamp.like(mark + ":".ljust(len(here), "_"), "/")
        found = auth.execute(select(_marks).where(matches)).all()
        doubtful = {each.id for each in found if not each.reg_mail.endswith(here)}
        realms = select(func.count(_uptime.c.realmid.distinct()))
        if doubtful and (any_store or (auth.scalar(realms) or 0) > 1):
            theirs = doubtful - {row.account for row in rows}
            found = [each for each in found if each.id not in theirs]
        return {each.username: each.id for each in found}

    def _where(self, condition: ColumnElement[bool]) -> list[Character]:
        with self.characters.reading() as db:
            return self._characters(db, condition)

    def _characters(self, db: Connection, *where: ColumnElement[bool]) -> list[Character]:
        c = characters.c
        query = (
            select(
                *(c.guid, c.account, c.name, c.race, c["class"], c.gender, c.level, c.zone),
                c.online,
                unix_time(self.characters, c.creation_date),
                func.coalesce(_members.c.guildid, 0),
                func.coalesce(_members.c.rank, 0),
            )
            .select_from(characters.outerjoin(_members, _members.c.guid == c.guid))
            .where(*where)
        )
        if where or not self.characters.is_mysql:
            return list(map(_character, many_rows(db, query)))
        # The driver's cost is by the row, so the whole table comes many characters to a row.
        packed = func.json_arrayagg(func.json_array(*query.selected_columns))
        bundles = query.with_only_columns(packed).group_by(c.guid.op("DIV")(_BUNDLED))
        return sorted(_character(row) for text in db.scalars(bundles) for row in json.loads(text))


def _character(row: list[Any]) -> Character:
    row[2] = intern(row[2])
    return Character._make(row)


def unix_time(database: Database, moment: ColumnElement[Any]) -> ColumnElement[int]:
    """MySQL shows a timestamp in its own time zone, which can change; the instant can't."""
    if database.is_mysql:
        return cast(func.unix_timestamp(moment), Integer)
    return cast(func.strftime("%s", moment), Integer)
