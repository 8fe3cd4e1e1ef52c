"""A released import path. The code is in `simulator.scripting.state`."""

from simulator.scripting.state import State

__all__ = ["State"]
