"""The realm file's `residents`."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from reconciler.model.realm.values import (
    DAY_S,
    Count,
    Label,
    Section,
    one_of,
)
from reconciler.model.realm.words import enum_words


class Provider(StrEnum):
    DETERMINISTIC = "deterministic"
    OLLAMA = "ollama"
    OPENAI = "openai"


class Budgets(Section):
    """What the model may be asked in an hour, by all residents and by each."""

    calls_per_hour: Count = 600
    tokens_per_hour: Count = 600_000
    resident_calls_per_hour: Count = 60
    resident_tokens_per_hour: Count = 60_000
    concurrency: Annotated[int, Field(ge=1, le=64)] = 1


class Residents(Section):
    """How identities think and talk."""

    provider: Annotated[Provider, one_of(enum_words("provider", Provider))] = Provider.DETERMINISTIC
    #: None: the provider's default.
    model: Label | None = None
    cadence_s: Annotated[float, Field(ge=1, le=DAY_S)] = 300.0
    timeout_s: Annotated[float, Field(gt=0, le=600)] = 30.0
    budgets: Budgets = Budgets()
    #: By name, such as German. None: a model answers in the language that it is addressed in.
    language: Label | None = None
    #: Whether pool bots answer a human too.
    pool_bots: bool = False
