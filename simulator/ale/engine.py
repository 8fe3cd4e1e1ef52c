"""A released import path. The code is in `simulator.scripting.engine`."""

from simulator.scripting.engine import Engine, Handler, Timer

__all__ = ["Engine", "Handler", "Timer"]
