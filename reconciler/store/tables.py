"""The store's tables as they are today. A test holds them equal to what sql/migrations builds."""

from typing import Any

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

#: The newest migration.
SCHEMA_VERSION = "2"
VERSION_TABLE = "realmctl_schema"

metadata = MetaData()

_Json = JSON(none_as_null=True)
_LongText = Text().with_variant(MEDIUMTEXT, "mysql")
_LongBlob = LargeBinary().with_variant(LONGBLOB, "mysql")
_Key = String(96)
_Pool = String(64)


def _table(name: str, *columns: Column[Any]) -> Table:
    return Table(f"realmctl_{name}", metadata, *columns)


def _serial() -> Column[int]:
    return Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True)


def _bot() -> Column[str]:
    return Column("bot", _Key, primary_key=True)


state = _table(
    "state",
    Column("name", String(128), primary_key=True),
    Column("value", _LongBlob, nullable=False),
)
accounts = _table(
    "accounts",
    Column("name", String(32), primary_key=True),
    Column("id", BigInteger),
    Column("faction", String(8)),
)
bots = _table(
    "bots",
    _bot(),
    Column("pool", _Pool),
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
    Column("replaces", _Key),
    *(Column(n, Boolean, nullable=False) for n in ("adopted", "retired", "paused", "misnamed")),
)
profiles = _table(
    "profiles",
    _bot(),
    Column("profile", _LongText, nullable=False),
)
days = _table(
    "days",
    _bot(),
    Column("date", String(10), nullable=False),
    Column("basis", String(32), nullable=False),
    Column("slots", Text, nullable=False),
)
operations = _table(
    "operations",
    Column("id", String(64), primary_key=True),
    Column("about", String(128), nullable=False),
    Column("open", Boolean, nullable=False, index=True),
    Column("state", String(12), nullable=False),
    Column("boot", String(64), nullable=False),
    Column("run", BigInteger, nullable=False),
    *(Column(n, _Json) for n in ("message", "entry", "answer", "context")),
)
journal = _table(
    "journal",
    _serial(),
    Column("time", Double, nullable=False, index=True),
    Column("actor", String(128), nullable=False),
    Column("kind", String(32), nullable=False),
    Column("state", String(12), nullable=False),
    Column("reason", Text, nullable=False),
    Column("name", String(64), index=True),
    Column("pool", _Pool),
    Column("revision", String(64)),
    Column("author", Text),
    Column("subject", Text),
    Column("before", _Json),
    Column("after", _Json),
    Column("detail", Text),
    Column("operation", String(64)),
    Column("routine", Boolean, nullable=False),
)
events = _table(
    "events",
    _serial(),
    Column("time", Double, nullable=False),
    Column("kind", String(32), nullable=False),
    Column("name", String(64)),
    Column("data", _Json),
)
memories = _table(
    "memories",
    _serial(),
    Column("bot", _Key, nullable=False, index=True),
    Column("time", Double, nullable=False),
    Column("kind", String(32), nullable=False),
    Column("other", String(64)),
    Column("text", Text, nullable=False),
)
relationships = _table(
    "relationships",
    _bot(),
    Column("other", String(64), primary_key=True),
    Column("affinity", Double, nullable=False),
    Column("note", Text, nullable=False),
    Column("time", Double, nullable=False),
)
backups = _table(
    "backups",
    Column("id", String(16), primary_key=True),
    Column("time", Double, nullable=False),
    Column("name", String(12), nullable=False, index=True),
    Column("bot", _Key, nullable=False),
    Column("pool", _Pool),
    Column("loss", String(16), nullable=False),
    Column("level", Integer, nullable=False),
    Column("created", BigInteger, nullable=False),
    Column("restored", Double),
    Column("contents", _LongBlob, nullable=False),
)
