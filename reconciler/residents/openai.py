"""The `openai` provider: any server with `/v1/chat/completions`."""

import re
from typing import Annotated, NamedTuple

import httpx
from pydantic import BaseModel, Field, ValidationError

from reconciler.model.journal import Json
from reconciler.model.realm import Residents
from reconciler.residents.model_calls import (
    Answer,
    Endpoint,
    Reply,
    Unavailable,
    answer_tokens,
    post,
)
from reconciler.residents.prompt import flat_answer_schema, messages
from reconciler.residents.situation import Situation

#: From the most that a server can be held to, down to the prompt alone.
_FORMATS = ("bounded schema", "schema", "json_object", "text")
_ABOUT_THE_FORMAT = re.compile(r"response_format|schema|json_object|(max|min)_?Length", re.I)
_BAD_REQUEST = (httpx.codes.BAD_REQUEST, httpx.codes.UNPROCESSABLE_ENTITY)
#: Without a schema to hold it, a model may think aloud first, or fence its answer.
_WRAPPING = re.compile(r"\A\s*(<think>.*?</think>\s*)?(```(json)?)?|```\s*\Z", re.DOTALL)


class _Dialect(NamedTuple):
    """Servers differ, and say so only by refusing a request."""

    limit: str = "max_tokens"
    format: int = 0


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: Annotated[int, Field(ge=0)] = 0


class _Completion(BaseModel):
    choices: Annotated[list[_Choice], Field(min_length=1)]
    usage: _Usage | None = None


class _Detail(BaseModel):
    message: str


class _Complaint(BaseModel):
    """LM Studio's `error` is a string, and older vLLM has `message` at the top."""

    error: _Detail | str | None = None
    message: str | None = None


def api_root(url: str) -> str:
    """From a server's root, from what its manual calls the base URL, or from the whole route."""
    root = url.removesuffix("/chat/completions")
    has_version = root != url or re.search(r"/v\d", httpx.URL(root).path)
    return root if has_version else f"{root}/v1"


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._dialects: dict[str | None, _Dialect] = {}

    def ask(self, settings: Residents, situation: Situation) -> Answer:
        dialect = self._dialects.get(settings.model, _Dialect())
        while (reply := self._send(settings, situation, dialect)).status != httpx.codes.OK:
            complaint = _complaint_in(reply)
            plainer = _plainer(dialect, complaint) if reply.status in _BAD_REQUEST else None
            if plainer is None:
                raise Unavailable(
                    f"the model's server answered HTTP {reply.status}: "
                    f"{self._endpoint.quote(complaint)}",
                    "check LLM_URL and `residents.model` with `realmctl doctor`",
                )
            dialect = plainer
        self._dialects[settings.model] = dialect
        return _answer_in(reply)

    def _send(self, settings: Residents, situation: Situation, dialect: _Dialect) -> Reply:
        if not self._endpoint.url:
            raise Unavailable(
                "the provider is openai, but LLM_URL is not set",
                "set it to the server's URL, such as http://127.0.0.1:8080",
            )
        request: Json = {"messages": messages(situation), dialect.limit: answer_tokens(situation)}
        if settings.model:
            request["model"] = settings.model
        if wanted := _response_format(situation, _FORMATS[dialect.format]):
            request["response_format"] = wanted
        url = f"{api_root(self._endpoint.url)}/chat/completions"
        try:
            return post(url, self._endpoint, request, settings)
        except httpx.HTTPError as error:
            raise Unavailable(
                f"can't reach the model's server at LLM_URL: {self._endpoint.quote(str(error))}",
                "start it, or correct LLM_URL",
            ) from None


def _response_format(situation: Situation, kind: str) -> Json | None:
    if not kind.endswith("schema"):
        return {"type": kind} if kind == "json_object" else None
    schema = flat_answer_schema(situation, bounded=kind != "schema")
    named = {"name": "choice", "strict": True, "schema": schema}
    return {"type": "json_schema", "json_schema": named}


def _plainer(dialect: _Dialect, complaint: str) -> _Dialect | None:
    if "max_completion_tokens" in complaint and dialect.limit == "max_tokens":
        return dialect._replace(limit="max_completion_tokens")
    if _ABOUT_THE_FORMAT.search(complaint) and dialect.format + 1 < len(_FORMATS):
        return dialect._replace(format=dialect.format + 1)
    return None


def _complaint_in(reply: Reply) -> str:
    try:
        complaint = _Complaint.model_validate_json(reply.body)
    except ValidationError:
        # Some servers refuse a request in plain text. A web page is not worth quoting.
        is_plain = reply.status in _BAD_REQUEST and not reply.body.lstrip().startswith(b"<")
        return reply.body.decode(errors="replace") if is_plain else "it gave no reason"
    error = complaint.error
    said = error.message if isinstance(error, _Detail) else error or complaint.message
    return said or "it gave no reason"


def _answer_in(reply: Reply) -> Answer:
    try:
        completion = _Completion.model_validate_json(reply.body)
    except ValidationError:
        raise Unavailable(
            "the reply from LLM_URL is no chat completion", "check that it is the model's server"
        ) from None
    choice = completion.choices[0]
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise Unavailable("the model declined to answer")
    text = _WRAPPING.sub("", choice.message.content or "").strip()
    if choice.finish_reason == "length" and not text.endswith("}"):
        raise Unavailable(
            "the model ran out of tokens before its answer was whole",
            "choose a `residents.model` that doesn't reason first, or turn its reasoning off",
        )
    return Answer(text, completion.usage.total_tokens if completion.usage else 0)
