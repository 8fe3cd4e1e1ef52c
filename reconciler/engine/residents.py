"""Joins residents to the engine."""

from collections.abc import Sequence

from reconciler.engine.engine import Engine
from reconciler.engine.session import Session
from reconciler.model.journal import Json


class Residents:
    def __init__(self, engine: Engine, llm_url: str | None) -> None:
        self._engine = engine
        self._llm_url = llm_url

    def turn(self, session: Session, events: Sequence[Json]) -> None:
        """Called on the engine thread, under `serve` only."""

    def close(self) -> None:
        """Called once the engine has stopped."""
