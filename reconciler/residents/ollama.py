"""The `ollama` provider: one call to `/api/chat`. It waits, so the engine thread can't."""

import time
from typing import Annotated, NamedTuple

import httpx
from pydantic import BaseModel, Field, ValidationError

from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Json
from reconciler.model.realm import Residents
from reconciler.residents.choices import one_line
from reconciler.residents.prompt import answer_schema, messages
from reconciler.residents.situation import Situation

DEFAULT_MODEL = "llama3.2:3b"
_MAX_ANSWER_TOKENS = 120
_MAX_REPLY_BYTES = 64 * 1024
# English takes about four; the budget should rather overrate a call.
_CHARACTERS_PER_TOKEN = 3


class Unavailable(RealmctlError):
    """The model gave no answer at all."""


class Answer(NamedTuple):
    text: str
    #: 0 if the server didn't count them.
    tokens: int


class _Message(BaseModel):
    content: str


class _Reply(BaseModel):
    message: _Message
    prompt_eval_count: Annotated[int, Field(ge=0)] = 0
    eval_count: Annotated[int, Field(ge=0)] = 0


class _Complaint(BaseModel):
    error: str


def most_tokens(situation: Situation) -> int:
    size = sum(len(message["content"]) for message in messages(situation))
    return size // _CHARACTERS_PER_TOKEN + _MAX_ANSWER_TOKENS


def too_slow(settings: Residents) -> Unavailable:
    return Unavailable(
        f"the model gave no answer within {settings.timeout_s:g} s",
        "raise `residents.timeout_s`, or choose a smaller `residents.model`",
    )


def ask(url: str | None, settings: Residents, situation: Situation) -> Answer:
    if not url:
        raise Unavailable(
            "the provider is ollama, but LLM_URL is not set",
            "set it to Ollama's root URL, such as http://127.0.0.1:11434",
        )
    model = settings.model or DEFAULT_MODEL
    request = {
        "model": model,
        "messages": messages(situation),
        "format": answer_schema(situation),
        "stream": False,
        # A reasoning model would spend the whole answer on its thoughts.
        "think": False,
        "options": {"num_predict": _MAX_ANSWER_TOKENS, "seed": situation.seed % 2**31},
    }
    status, body = _post(f"{url}/api/chat", request, settings)
    try:
        if status == httpx.codes.OK:
            reply = _Reply.model_validate_json(body)
            return Answer(reply.message.content, reply.prompt_eval_count + reply.eval_count)
        complaint = _Complaint.model_validate_json(body).error
    except ValidationError:
        raise _not_ollama(f"HTTP {status}") from None
    if status == httpx.codes.NOT_FOUND:
        raise Unavailable(
            f"Ollama has no model {model!r}",
            f"realmctl never downloads one: run `ollama pull {model}`, or change `residents.model`",
        )
    raise Unavailable(f"Ollama answered HTTP {status}: {one_line(complaint[:200])}")


def _post(url: str, request: Json, settings: Residents) -> tuple[int, bytes]:
    # httpx times each read, so a reply that trickles in needs a deadline of its own.
    deadline, body = time.monotonic() + settings.timeout_s, b""
    try:
        # Players' whispers shouldn't pass through a proxy that was set for something else.
        with httpx.stream(
            "POST", url, json=request, timeout=settings.timeout_s, trust_env=False
        ) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > _MAX_REPLY_BYTES:
                    raise _not_ollama(f"over {_MAX_REPLY_BYTES // 1024} KiB")
                if time.monotonic() > deadline:
                    raise too_slow(settings)
            return response.status_code, body
    except httpx.ReadTimeout:
        raise too_slow(settings) from None
    except httpx.HTTPError as error:
        raise Unavailable(
            f"can't reach Ollama at LLM_URL: {error}", "start `ollama serve`, or correct LLM_URL"
        ) from None


def _not_ollama(what: str) -> Unavailable:
    return Unavailable(
        f"the reply from LLM_URL ({what}) is not Ollama's",
        "set LLM_URL to Ollama's root URL, without /api or /v1",
    )
