"""The `ollama` provider: one call to `/api/chat`."""

from typing import Annotated

import httpx
from pydantic import BaseModel, Field, ValidationError

from reconciler.model.realm import Residents
from reconciler.residents.model_calls import (
    Answer,
    Endpoint,
    Unavailable,
    answer_tokens,
    most_tokens,
    post,
    too_slow,
)
from reconciler.residents.prompt import answer_schema, messages
from reconciler.residents.situation import Situation

__all__ = ["DEFAULT_MODEL", "Answer", "Unavailable", "ask", "most_tokens", "too_slow"]

DEFAULT_MODEL = "llama3.2:3b"


class _Message(BaseModel):
    content: str


class _Reply(BaseModel):
    message: _Message
    prompt_eval_count: Annotated[int, Field(ge=0)] = 0
    eval_count: Annotated[int, Field(ge=0)] = 0


class _Complaint(BaseModel):
    error: str


def ask(
    url: str | None, settings: Residents, situation: Situation, key: str | None = None
) -> Answer:
    if not url:
        raise Unavailable(
            "the provider is ollama, but LLM_URL is not set",
            "set it to Ollama's root URL, such as http://127.0.0.1:11434",
        )
    model, endpoint = settings.model or DEFAULT_MODEL, Endpoint(url, key)
    request = {
        "model": model,
        "messages": messages(situation),
        "format": answer_schema(situation),
        "stream": False,
        # A reasoning model would spend the whole answer on its thoughts.
        "think": False,
        "options": {"num_predict": answer_tokens(situation), "seed": situation.seed % 2**31},
    }
    try:
        status, body, _ = post(f"{url}/api/chat", endpoint, request, settings)
    except httpx.HTTPError as error:
        raise Unavailable(
            f"can't reach Ollama at LLM_URL: {error}", "start `ollama serve`, or correct LLM_URL"
        ) from None
    try:
        if status == httpx.codes.OK:
            reply = _Reply.model_validate_json(body)
            return Answer(reply.message.content, reply.prompt_eval_count + reply.eval_count)
        complaint = _Complaint.model_validate_json(body).error
    except ValidationError:
        raise Unavailable(
            f"the reply from LLM_URL (HTTP {status}) is not Ollama's",
            "set LLM_URL to Ollama's root URL, without /api or /v1",
        ) from None
    if status == httpx.codes.NOT_FOUND:
        raise Unavailable(
            f"Ollama has no model {model!r}",
            f"realmctl never downloads one: run `ollama pull {model}`, or change `residents.model`",
        )
    raise Unavailable(f"Ollama answered HTTP {status}: {endpoint.quote(complaint)}")
