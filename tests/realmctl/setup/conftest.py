"""Set-up commands read and write the current folder, so each test gets its own."""

import pytest

from tests.support.commands import realmctl  # noqa: F401
from tests.support.operators_folder import make_operator, operator  # noqa: F401


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
