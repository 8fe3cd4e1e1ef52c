"""Adds backups, and widens the columns that hold a pool's or a bot's key. No row changes."""

from alembic import op
from sqlalchemy import BigInteger, Column, Double, Integer, LargeBinary, MetaData, String, Table
from sqlalchemy.dialects.mysql import LONGBLOB

revision = "2"
down_revision = "1"

_KEY, _POOL = 96, 64
#: Table, column, its new width, and whether it may be null.
_WIDER = (
    ("state", "name", 128, False),
    ("bots", "bot", _KEY, False),
    ("bots", "pool", _POOL, True),
    ("bots", "replaces", _KEY, True),
    ("profiles", "bot", _KEY, False),
    ("days", "bot", _KEY, False),
    ("operations", "about", 128, False),
    ("journal", "kind", 32, False),
    ("journal", "pool", _POOL, True),
    ("memories", "bot", _KEY, False),
    ("relationships", "bot", _KEY, False),
)

_backups = Table(
    "realmctl_backups",
    MetaData(),
    Column("id", String(16), primary_key=True),
    Column("time", Double, nullable=False),
    Column("name", String(12), nullable=False, index=True),
    Column("bot", String(_KEY), nullable=False),
    Column("pool", String(_POOL)),
    Column("loss", String(16), nullable=False),
    Column("level", Integer, nullable=False),
    Column("created", BigInteger, nullable=False),
    Column("restored", Double),
    Column("contents", LargeBinary().with_variant(LONGBLOB, "mysql"), nullable=False),
    mysql_engine="InnoDB",
    mysql_charset="utf8mb4",
    mysql_collate="utf8mb4_bin",
)


def upgrade() -> None:
    # MySQL commits each statement, so an interrupted run must be able to start again.
    # The new table comes last, since the grants of schema 1 allow all but that.
    db = op.get_bind()
    # SQLite doesn't hold text to a width.
    if db.dialect.name == "mysql":
        for table, column, width, nullable in _WIDER:
            op.alter_column(
                f"realmctl_{table}", column, type_=String(width), existing_nullable=nullable
            )
    _backups.create(db, checkfirst=True)
    for index in _backups.indexes:
        index.create(db, checkfirst=True)
