"""One bounded HTTP call to a model's server. It waits, so the engine thread can't make it."""

import time
from dataclasses import dataclass, field
from typing import NamedTuple

import httpx

from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Json
from reconciler.model.realm import Residents
from reconciler.residents.choices import one_line
from reconciler.residents.prompt import messages
from reconciler.residents.situation import Situation

_MAX_REPLY_BYTES = 64 * 1024
# English takes about four; the budget should rather overrate a call.
_BYTES_PER_TOKEN = 3
_REST_S, _LONGEST_REST_S = 60, 3600


class Unavailable(RealmctlError):
    """The model gave no answer at all."""


class Overloaded(Unavailable):
    """Asking again within `rest_s` would do no good."""

    def __init__(self, message: str, hint: str, rest_s: float = _REST_S) -> None:
        super().__init__(message, hint)
        self.rest_s = rest_s


class Answer(NamedTuple):
    text: str
    #: 0 if the server didn't count them.
    tokens: int


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: httpx.Headers


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str | None = field(repr=False)
    key: str | None = field(default=None, repr=False)

    @property
    def headers(self) -> dict[str, str]:
        # httpx would quote a header that it can't send.
        if self.key and not all("!" <= character <= "~" for character in self.key):
            raise Unavailable(
                "LLM_API_KEY has a space or a character that is not ASCII", "copy it again"
            )
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def quote(self, complaint: str) -> str:
        """A server's words, made fit for the journal."""
        return one_line(complaint.replace(self.key, "***") if self.key else complaint)[:200]


def answer_tokens(situation: Situation) -> int:
    """Other languages take more tokens for the same line."""
    return 240 if situation.language else 120


def most_tokens(situation: Situation) -> int:
    size = sum(len(message["content"].encode()) for message in messages(situation))
    return size // _BYTES_PER_TOKEN + answer_tokens(situation)


def too_slow(settings: Residents) -> Unavailable:
    return Overloaded(
        f"the model gave no answer within {settings.timeout_s:g} s",
        "raise `residents.timeout_s`, or choose a smaller `residents.model`",
    )


def post(url: str, endpoint: Endpoint, request: Json, settings: Residents) -> Reply:
    """Raises httpx's own error when the server can't be reached."""
    # httpx times each read, so a reply that trickles in needs a deadline of its own.
    deadline, body = time.monotonic() + settings.timeout_s, b""
    try:
        # Neither players' whispers nor the key should pass through a proxy set for something else.
        with httpx.stream(
            "POST",
            url,
            json=request,
            headers=endpoint.headers,
            timeout=settings.timeout_s,
            trust_env=False,
        ) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > _MAX_REPLY_BYTES:
                    raise Unavailable(
                        f"the reply from LLM_URL is over {_MAX_REPLY_BYTES // 1024} KiB",
                        "check that LLM_URL is the model's server",
                    )
                if time.monotonic() > deadline:
                    raise too_slow(settings)
    except httpx.ReadTimeout:
        raise too_slow(settings) from None
    reply = Reply(response.status_code, body, response.headers)
    _refuse_if_turned_away(reply)
    return reply


def _refuse_if_turned_away(reply: Reply) -> None:
    """The server's own words are left out: they can hold part of the key, or differ each time."""
    if reply.status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
        raise Overloaded(
            f"the model's server refuses the key (HTTP {reply.status})",
            "set LLM_API_KEY to one that may use this model, and restart",
        )
    if reply.status == httpx.codes.TOO_MANY_REQUESTS:
        if b"insufficient_quota" in reply.body:
            raise Overloaded("the model's account has no credit left", "add some", 10 * _REST_S)
        raise Overloaded(
            "the model's server limits the rate of calls (HTTP 429)",
            "lower `residents.budgets`",
            _wait_asked_for(reply.headers),
        )


def _wait_asked_for(headers: httpx.Headers) -> float:
    for name, unit_s in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            if (seconds := float(headers.get(name, "")) * unit_s) >= 0:
                return min(seconds, _LONGEST_REST_S)
        except ValueError:
            continue
    return _REST_S
