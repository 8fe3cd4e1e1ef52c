import pytest

from tests.support.worldserver import Realm


@pytest.fixture
def make_realm(sqlite_databases, clock, tmp_path):
    return lambda **options: Realm(sqlite_databases, clock, tmp_path, **options)


@pytest.fixture
def realm(make_realm):
    return make_realm()
