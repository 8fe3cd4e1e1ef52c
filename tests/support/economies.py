"""What a process pays for once in its life, and the suite would pay for in every test."""

import gc
import os
import sqlite3
import sys
from pathlib import Path

import certifi
import pytest
from sqlalchemy import Engine, Pool, event
from sqlalchemy.util import LRUCache, immutabledict

_END_OF_CERTIFICATE = "-----END CERTIFICATE-----\n"


def pytest_configure(config):
    config.addinivalue_line("markers", "long: starts first, or one worker would end long after all")
    # Without byte-code, every `realmctl` that a test starts compiles all its libraries again.
    sys.dont_write_bytecode = False
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    gc.set_threshold(50_000, 10, 10)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.get_closest_marker("long") is None)


def pytest_collection_finish():
    # The modules stay to the end, so the collector need not walk them again and again.
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def one_certificate_authority(tmp_path_factory):
    """PyMySQL loads every authority for each connection, and httpx for each client: 30 ms."""
    bundle = Path(certifi.where()).read_text(encoding="utf-8")
    first = tmp_path_factory.mktemp("authorities") / "first.pem"
    first.write_text("".join(bundle.partition(_END_OF_CERTIFICATE)[:2]), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSL_CERT_FILE", str(first))
        yield


class _Compiled(LRUCache):
    """SQLAlchemy's keys start with the dialect, of which each engine has its own equal copy."""

    def get(self, key, default=None):
        return super().get((type(key[0]), *key[1:]), default)

    def __setitem__(self, key, value):
        super().__setitem__((type(key[0]), *key[1:]), value)


@pytest.fixture(scope="session", autouse=True)
def statements_compile_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Engine, "_execution_options", immutabledict(compiled_cache=_Compiled(2000)))
        yield


@event.listens_for(Pool, "connect")
def _wait_for_no_disk(connection, _):
    """A commit survives the death of its process all the same."""
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA synchronous = OFF")
