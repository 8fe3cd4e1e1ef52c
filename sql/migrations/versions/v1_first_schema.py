"""The first schema. Like every migration it is frozen: change the tables in a new one."""

from typing import Any

from alembic import op
from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)
from sqlalchemy.dialects.mysql import LONGBLOB, MEDIUMTEXT

revision = "1"
down_revision = None

_metadata = MetaData()
_Json = JSON(none_as_null=True)
_LongText = Text().with_variant(MEDIUMTEXT, "mysql")


def upgrade() -> None:
    # MySQL commits each statement, so an interrupted run must be able to start again.
    for table in _metadata.sorted_tables:
        table.create(op.get_bind(), checkfirst=True)
        for index in table.indexes:
            index.create(op.get_bind(), checkfirst=True)


def _table(name: str, *columns: Column[Any]) -> None:
    # Binary, because the default collation takes Ane and Ané for one name.
    Table(
        f"realmctl_{name}",
        _metadata,
        *columns,
        mysql_engine="InnoDB",
        mysql_charset="utf8mb4",
        mysql_collate="utf8mb4_bin",
    )


def _serial() -> Column[int]:
    return Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True)


def _bot() -> Column[str]:
    return Column("bot", String(48), primary_key=True)


_table(
    "state",
    Column("name", String(48), primary_key=True),
    Column("value", LargeBinary().with_variant(LONGBLOB, "mysql"), nullable=False),
)
_table(
    "accounts",
    Column("name", String(32), primary_key=True),
    Column("id", BigInteger),
    Column("faction", String(8)),
)
_table(
    "bots",
    _bot(),
    Column("pool", String(24)),
    Column("name", String(12), nullable=False),
    *(Column(n, Integer, nullable=False) for n in ("race", "class_id", "gender", "level", "spec")),
    Column("seed", BigInteger, nullable=False),
    Column("recipe", Text),
    Column("account", BigInteger, nullable=False),
    Column("created", BigInteger, nullable=False),
    Column("guid", BigInteger),
    Column("declared", _LongText, nullable=False),
    Column("owed", String(64), nullable=False),
    Column("run", BigInteger, nullable=False),
    Column("replaces", String(48)),
    *(Column(n, Boolean, nullable=False) for n in ("adopted", "retired", "paused", "misnamed")),
)
_table(
    "profiles",
    _bot(),
    Column("profile", _LongText, nullable=False),
)
_table(
    "days",
    _bot(),
    Column("date", String(10), nullable=False),
    Column("basis", String(32), nullable=False),
    Column("slots", Text, nullable=False),
)
_table(
    "operations",
    Column("id", String(64), primary_key=True),
    Column("about", String(96), nullable=False),
    Column("open", Boolean, nullable=False, index=True),
    Column("state", String(12), nullable=False),
    Column("boot", String(64), nullable=False),
    Column("run", BigInteger, nullable=False),
    *(Column(n, _Json) for n in ("message", "entry", "answer", "context")),
)
_table(
    "journal",
    _serial(),
    Column("time", Double, nullable=False, index=True),
    Column("actor", String(128), nullable=False),
    Column("kind", String(24), nullable=False),
    Column("state", String(12), nullable=False),
    Column("reason", Text, nullable=False),
    Column("name", String(64), index=True),
    Column("pool", String(24)),
    Column("revision", String(64)),
    Column("author", Text),
    Column("subject", Text),
    Column("before", _Json),
    Column("after", _Json),
    Column("detail", Text),
    Column("operation", String(64)),
    Column("routine", Boolean, nullable=False),
)
_table(
    "events",
    _serial(),
    Column("time", Double, nullable=False),
    Column("kind", String(32), nullable=False),
    Column("name", String(64)),
    Column("data", _Json),
)
_table(
    "memories",
    _serial(),
    Column("bot", String(48), nullable=False, index=True),
    Column("time", Double, nullable=False),
    Column("kind", String(32), nullable=False),
    Column("other", String(64)),
    Column("text", Text, nullable=False),
)
_table(
    "relationships",
    _bot(),
    Column("other", String(64), primary_key=True),
    Column("affinity", Double, nullable=False),
    Column("note", Text, nullable=False),
    Column("time", Double, nullable=False),
)
