"""An evening on a real test server: the whole product, and a person at the scripted client.

It runs only where REALMCTL_TEST_EVENING names the env file of an empty test realm with SOAP.
"""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.evening import Evening

collect_ignore_glob = [] if os.environ.get("REALMCTL_TEST_EVENING") else ["test_*.py"]


@pytest.fixture(scope="session")
def whole_evening(tmp_path_factory):
    settings = Path(os.environ["REALMCTL_TEST_EVENING"]).resolve()
    evening = Evening(settings, tmp_path_factory.mktemp("evening"))
    yield evening
    evening.close()


@pytest.fixture
def evening(whole_evening):
    """Its people leave after each test. The bots stay."""
    with ExitStack() as whole_evening.people:
        yield whole_evening
