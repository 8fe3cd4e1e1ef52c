"""A character's guild and friends, which an erase removes and no dump holds."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, column, insert, select, table

from reconciler.game.rows import Game
from reconciler.model.journal import Json
from reconciler.model.world import Character

LEADER, OFFICER = 0, 1

#: Of friends, and of the ignored.
_LIST_LIMIT = 50

_members = table("guild_member", *map(column, ("guildid", "guid", "rank")))
_guilds = table("guild", *map(column, ("guildid", "name", "leaderguid", "createdate", "BankMoney")))
_bank = table("guild_bank_item", column("guildid"))
_social = table("character_social", *map(column, ("guid", "friend", "flags", "note")))


class Guild(NamedTuple):
    id: int
    name: str
    leader: int
    created: int
    money: int
    #: By guid.
    ranks: dict[int, int]


def read_ties(game: Game, row: Character) -> Json:
    """Others are named with their creation dates, since the server reuses guids."""
    either = (_social.c.guid == row.guid) | (_social.c.friend == row.guid)
    with game.characters.reading() as db:
        pairs = db.execute(select(_social).where(either).order_by(*_social.c)).all()
    others = game.by_guid({guid for pair in pairs for guid in pair[:2]})
    social = [
        {"guid": other.guid, "name": other.name, "created": other.created}
        | {"theirs": owner != row.guid, "flags": flags, "note": note}
        for owner, friend, flags, note in pairs
        if (other := others.get(friend if owner == row.guid else owner))
    ]
    guild = guild_of(game, row)
    membership = guild and {
        "id": guild.id,
        "name": guild.name,
        "created": guild.created,
        "rank": guild.ranks.get(row.guid, OFFICER),
    }
    return {"guild": membership, "social": social}


def guild_of(game: Game, row: Character) -> Guild | None:
    return _guild(game, _guilds.c.guildid == row.guild) if row.guild else None


def guild_now(game: Game, membership: Json) -> Guild | None:
    """The guild of a backup, though renamed; not another that has its id or its name now."""
    c = _guilds.c
    return _guild(game, (c.guildid == membership["id"]) & (c.createdate == membership["created"]))


def has_savings(game: Game, guild: Guild) -> bool:
    if guild.money or game.mode() == "simulation":
        return bool(guild.money)
    with game.characters.reading() as db:
        return db.scalar(select(_bank).where(_bank.c.guildid == guild.id).limit(1)) is not None


def restore_social(game: Game, guid: int, social: Iterable[Json]) -> list[str]:
    """Adds the rows that are missing, and gives the names of those whom it could not add.

    The server reads a list at login and never writes it whole, so this is safe while it runs.
    """
    wanted, missed = [], set()
    for tie in social:
        candidates = [*game.by_guid([tie["guid"]]).values(), *game.named(tie["name"])]
        if other := next((row for row in candidates if row.created == tie["created"]), None):
            pair = (other.guid, guid) if tie["theirs"] else (guid, other.guid)
            wanted.append((*pair, tie["flags"], tie["note"], other.name))
        else:
            missed.add(tie["name"])
    with game.characters.writing() as db:
        lists = db.execute(select(_social).where(_social.c.guid.in_({x[0] for x in wanted}))).all()
        present = {(row.guid, row.friend) for row in lists}
        lengths = Counter((row.guid, row.flags) for row in lists)
        for owner, friend, flags, note, name in wanted:
            if (owner, friend) in present:
                continue
            if lengths[owner, flags] >= _LIST_LIMIT:
                missed.add(name)
            else:
                db.execute(insert(_social).values((owner, friend, flags, note)))
    return sorted(missed)


def _guild(game: Game, which: ColumnElement[bool]) -> Guild | None:
    with game.characters.reading() as db:
        found = db.execute(select(_guilds).where(which)).first()
        if found is None:
            return None
        members = select(_members.c.guid, _members.c.rank).where(_members.c.guildid == found[0])
        return Guild._make((*found, dict(db.execute(members).all())))
