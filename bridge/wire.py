"""The shapes of what the Lua bridge sends, checked so that the engine can rely on them.

Fields that aren't listed pass through, so a newer script's events are kept.
"""

from typing import Annotated, Literal, NotRequired, cast

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue, with_config
from typing_extensions import TypedDict

from reconciler.engine.operator.hazards import redact
from reconciler.model.queues import QueueView

Number = Annotated[int, Field(ge=0, le=2**32)]
Word = Annotated[str, Field(max_length=32)]
Boot = Annotated[str, Field(min_length=1, max_length=64)]
Milliseconds = Annotated[float, Field(ge=0, le=1e9)]
PlayerRow = tuple[Number, Number, Word, Number, Number, Number, Number, Number]


def _readable_queues(told: JsonValue) -> JsonValue:
    QueueView.of(told)
    return told


_NEEDS = {
    "hello": (
        *("script", "lua", "uptime_s", "poll_ms", "playerbots", "armor", "raw"),
        *("protected", "always_protected", "hooks"),
    ),
    "snapshot": ("players", "first", "last"),
    "chat": ("who", "text"),
    "queues": ("queues",),
    "queue_ended": ("who", "waited_s", "got_in"),
    "console": ("text",),
    "whisper": ("who", "text", "to"),
    **dict.fromkeys(("met", "kicked"), ("who", "to")),
    **dict.fromkeys(("boss", "company"), ("who", "party")),
    **dict.fromkeys(("login", "logout", "unsettled", "protected_died"), ("who",)),
}

_EventFields = TypedDict(
    "_EventFields",
    {
        "who": PlayerRow,
        "to": PlayerRow,
        "with": list[PlayerRow],
        "near": list[Number],
        "party": list[Number],
        "channel": Word,
        "text": str,
        "players": list[PlayerRow],
        "queues": Annotated[JsonValue, AfterValidator(_readable_queues)],
        "battleground": Number,
        "waited_s": Number,
        "got_in": bool,
        "first": bool,
        "last": bool,
        "script": Number,
        "lua": str,
        "realm_id": Number,
        "uptime_s": Number,
        "poll_ms": Annotated[int, Field(ge=1, le=60_000)],
        "playerbots": bool,
        "ops": list[Word],
        "module": Number,
        "bot_calls": Word,
        "http": Word,
        "game_events": list[Number],
        "armor": bool,
        "raw": bool,
        "protected": list[str],
        "always_protected": list[str],
        "hooks": list[tuple[Word, Number]],
    },
    total=False,
)


@with_config(ConfigDict(extra="allow"))
class Event(_EventFields):
    kind: Word


def _complete(event: Event) -> Event:
    if missing := [name for name in _NEEDS.get(event["kind"], ()) if name not in event]:
        raise ValueError(f"a {event['kind']} event needs {', '.join(missing)}")
    if event["kind"] == "hook":
        # The command hook reports every GM command, and events are stored.
        return cast(Event, redact(event))
    return event


class Result(TypedDict):
    id: Annotated[str, Field(max_length=200)]
    ok: bool
    value: NotRequired[JsonValue]
    code: Annotated[Word, Field(default="failed")]
    error: Annotated[str, Field(default="", max_length=4000)]


class Envelope(BaseModel):
    protocol: Literal[1]
    boot: Boot
    tick_ms: Milliseconds = 0


class EventBatch(Envelope):
    seq: Annotated[int, Field(ge=1)]
    events: list[Annotated[Event, AfterValidator(_complete)]]


class ResultBatch(Envelope):
    results: list[Result]
