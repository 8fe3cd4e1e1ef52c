"""The safe lane's short list, and the one check that every choice passes."""

import re
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from reconciler.model.day import Intent
from reconciler.model.errors import RealmctlError
from reconciler.model.names import canonical
from reconciler.model.realm.words import ZONE, as_id, fold, quoted

#: The game's limit for a line of chat.
MAX_SPEECH_BYTES = 255
#: What the server, Playerbots or another script could take for the start of a command.
_COMMAND_SIGNS = tuple(".!#/@$%&+=~;:,?-")
_SENTENCES = re.compile(r".*(?:[.!?](?= )|[\u3002\uff01\uff1f])")
#: A dungeon visit takes a party, so it is no errand.
ACTIVITIES = (Intent.QUEST, Intent.GRIND, Intent.TOWN, Intent.TAVERN, Intent.WANDER, Intent.REST)


class Act(StrEnum):
    WHISPER = "whisper"
    SAY = "say"
    EMOTE = "emote"
    GO = "go"
    ACTIVITY = "activity"
    NOTHING = "nothing"
    PARTY = "party"
    GUILD = "guild"


SPEECH = (Act.WHISPER, Act.SAY, Act.EMOTE, Act.PARTY, Act.GUILD)


class Refused(RealmctlError):
    """A choice is malformed, or is not open to this resident."""


_AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
_Short = Annotated[str, Field(max_length=100)]


class Choice(BaseModel):
    """What a resident is asked to do. Fields that its intent doesn't use are ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    intent: Annotated[Act, _AnyCase]
    text: Annotated[str, Field(max_length=4 * MAX_SPEECH_BYTES)] | None = None
    to: _Short | None = None
    zone: _Short | None = None
    activity: Annotated[Intent, _AnyCase] | None = None


@dataclass(frozen=True, slots=True)
class Options:
    """What is open to a resident now."""

    #: Why an act is not.
    barred: Mapping[Act, str] = field(default_factory=dict)
    #: Whom it may whisper back to, the latest first.
    callers: tuple[str, ...] = ()
    #: Names by id.
    zones: Mapping[int, str] = field(default_factory=dict)
    activities: tuple[Intent, ...] = ACTIVITIES

    @property
    def acts(self) -> list[Act]:
        return [act for act in Act if act not in self.barred]


class Deed(NamedTuple):
    """A choice that has passed `check`."""

    act: Act
    #: In words, such as `goes to Westfall`.
    summary: str
    text: str | None = None
    to: str | None = None
    zone: int | None = None
    activity: Intent | None = None


C = TypeVar("C", bound=Choice)


def parse(text: str | bytes, model: type[C]) -> C:
    try:
        return model.model_validate_json(
            text.removeprefix(BOM_UTF8) if isinstance(text, bytes) else text
        )
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise Refused(f"{quoted(where)}: {first['msg']}" if where else first["msg"]) from None


def check(choice: Choice, options: Options) -> Deed:
    act = choice.intent
    if act in options.barred:
        raise Refused(f"{act} is not open now: {options.barred[act]}")
    match act:
        case Act.SAY | Act.EMOTE:
            text = _speakable(choice.text)
            return Deed(act, f'{act}s "{text}"', text)
        case Act.PARTY | Act.GUILD:
            text = _speakable(choice.text)
            return Deed(act, f'tells its {act} "{text}"', text)
        case Act.WHISPER:
            text, to = _speakable(choice.text), _caller(choice.to, options)
            return Deed(act, f'whispers "{text}" to {to}', text, to)
        case Act.GO:
            zone = _zone(choice.zone, options)
            if choice.activity not in (None, *ACTIVITIES):
                raise Refused(f"`activity` must be one of: {', '.join(ACTIVITIES)}")
            summary = f"goes to {options.zones[zone]}"
            return Deed(act, summary, zone=zone, activity=choice.activity)
        case Act.ACTIVITY:
            if choice.activity not in options.activities:
                raise Refused(f"`activity` must be one of: {', '.join(options.activities)}")
            return Deed(act, f"changes activity to {choice.activity}", activity=choice.activity)
        case Act.NOTHING:
            return Deed(act, "does nothing")


def one_line(text: str) -> str:
    """Without what is invisible, the client's `|` markup, or Playerbots' `\\` between commands."""
    seen = (" " if c in "|\\" or unicodedata.category(c)[0] == "C" else c for c in text)
    return " ".join("".join(seen).split())


def fitted(text: str) -> str:
    """As much as one line of chat holds: whole sentences, or else whole words."""
    line = one_line(text)
    if len(line.encode()) <= MAX_SPEECH_BYTES:
        return line
    start = line.encode()[:MAX_SPEECH_BYTES].decode(errors="ignore")
    sentences = _SENTENCES.match(start)
    for cut in (sentences[0] if sentences else "", start.rpartition(" ")[0]):
        if len(cut) > len(start) / 3:
            return cut
    return start


def _speakable(text: str | None) -> str:
    line = one_line(text or "").removeprefix("...").lstrip()
    if not line:
        raise Refused("`text` has nothing to say")
    if unicodedata.normalize("NFKC", line).startswith(_COMMAND_SIGNS):
        raise Refused(f"`text` can't begin with {line[0]!r}; begin it with a word")
    if (size := len(line.encode())) > MAX_SPEECH_BYTES:
        raise Refused(f"`text` has {size} bytes, and a line holds {MAX_SPEECH_BYTES}")
    return line


def _caller(name: str | None, options: Options) -> str:
    to = canonical(name.strip()) if name else options.callers[0]
    if to not in options.callers:
        raise Refused(f"a whisper can only go back to: {', '.join(options.callers)}")
    return to


def _zone(word: str | None, options: Options) -> int:
    if not word:
        raise Refused("`go` needs a `zone`")
    by_name = {fold(name): zone for zone, name in options.zones.items()}
    zone = as_id(word) or by_name.get(fold(word)) or ZONE.get(word)
    if zone is None or zone not in options.zones:
        allowed = ", ".join(sorted(options.zones.values()))
        raise Refused(f"it may not go to {quoted(word)}", f"it may go to: {allowed}")
    return zone
