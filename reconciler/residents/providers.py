"""Asks whichever model the realm names, and reads its choice."""

from reconciler.model.realm import Provider, Residents
from reconciler.residents import ollama, openai
from reconciler.residents.choices import Choice, fitted, parse
from reconciler.residents.model_calls import Answer, Endpoint
from reconciler.residents.situation import Situation


class Models:
    def __init__(self, url: str | None, key: str | None) -> None:
        self._endpoint = Endpoint(url, key)
        self._openai = openai.Client(self._endpoint)

    def ask(self, settings: Residents, situation: Situation) -> Answer:
        if settings.provider is Provider.OPENAI:
            return self._openai.ask(settings, situation)
        return ollama.ask(self._endpoint.url, settings, situation, self._endpoint.key)


def uses_model(settings: Residents) -> bool:
    return settings.provider is not Provider.DETERMINISTIC


def model_name(settings: Residents) -> str | None:
    default = ollama.DEFAULT_MODEL if settings.provider is Provider.OLLAMA else None
    return (settings.model or default) if uses_model(settings) else None


def choice_in(answer: Answer) -> Choice:
    """A schema counts characters and the game counts bytes, so a model's line may need cutting."""
    choice = parse(answer.text, Choice)
    return choice.model_copy(update={"text": fitted(choice.text)}) if choice.text else choice
