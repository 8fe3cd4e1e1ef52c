import os
import subprocess
import sys

import pytest

MEMORY_CAP = 512 << 20
#: Of processor time, so that a busy machine fails nothing.
SECONDS_CAP = 15


@pytest.fixture
def capped(tmp_path):
    """Starts `realmctl` in a process that dies if it takes much memory or time."""
    if sys.platform != "linux":
        pytest.skip("only Linux enforces the memory cap")
    program = (
        "import resource\n"
        f"resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_CAP},) * 2)\n"
        f"resource.setrlimit(resource.RLIMIT_CPU, ({SECONDS_CAP},) * 2)\n"
        "from realmctl.cli import main\n"
        "main()"
    )
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("REALMCTL_", "ALE_"))}
    started = []

    def start(*arguments, **settings):
        process = subprocess.Popen(
            [sys.executable, "-c", program, *map(str, arguments)],
            cwd=tmp_path,
            env=inherited | settings,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.wait()
        process.stdout.close()
