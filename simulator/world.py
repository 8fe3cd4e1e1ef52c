"""A released import path. The code is in `simulator.entities` and `simulator.run`."""

from simulator.entities import World
from simulator.run import LOG_LIMIT, NOMINAL_DIFF_MS, Agenda, Faults, Setup, append_bounded

__all__ = ["LOG_LIMIT", "NOMINAL_DIFF_MS", "Agenda", "Faults", "Setup", "World", "append_bounded"]
