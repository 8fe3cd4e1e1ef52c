"""`realmctl` with its wall clock set to the benchmarks' evening. SIGUSR1 sets it to midnight."""

import signal
import sys
import time

from realmctl.cli import main

_real = time.time
_evening, _midnight = map(float, sys.argv[1:3])
_offset = _evening - _real()


def _strike_midnight(*_: object) -> None:
    global _offset
    _offset = _midnight - _real()


signal.signal(signal.SIGUSR1, _strike_midnight)
time.time = lambda: _real() + _offset
del sys.argv[1:3]
main()
