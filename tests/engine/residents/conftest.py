"""The residents' fixtures. The tests of a real model run only where one is named."""

import os

from tests.support.residents import model, village

__all__ = ["model", "village"]

collect_ignore = [] if os.environ.get("REALMCTL_TEST_OLLAMA") else ["test_real_ollama.py"]
