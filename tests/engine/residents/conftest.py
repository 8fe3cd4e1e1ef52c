"""The residents' fixtures. The tests of a real model run only where one is named."""

import os

from tests.support.residents import completions, model, village

__all__ = ["completions", "model", "village"]

collect_ignore = [
    f"test_real_{provider}.py"
    for provider in ("ollama", "openai")
    if not os.environ.get(f"REALMCTL_TEST_{provider.upper()}")
]
