"""What the routes work with. They get it as the `service` dependency."""

from dataclasses import dataclass

from bridge.access import Tokens
from reconciler.engine.engine import Engine
from reconciler.engine.residents import Residents


@dataclass(frozen=True, slots=True)
class Service:
    engine: Engine
    tokens: Tokens
    residents: Residents
