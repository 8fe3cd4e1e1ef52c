"""What the operator can ask of the lane. The API and the commands both check with these."""

import math
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue, RootModel

DEFAULT_EXPIRY_S = 60
MAX_EXPIRY_S = 3600
_MAX_COMMAND_BYTES = 4096
_EXACT_IN_LUA = 2**53


def _one_line(command: str) -> str:
    command = command.strip()
    if not command.strip(".! "):
        raise ValueError("the command is empty")
    if any(c < " " or c == "\x7f" for c in command):
        raise ValueError("a command is one line with no control character; send each by itself")
    if len(command.encode()) > _MAX_COMMAND_BYTES:
        raise ValueError(f"a command has at most {_MAX_COMMAND_BYTES} bytes")
    return command


def _fit_for_lua(value: JsonValue) -> JsonValue:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            _fit_for_lua(each)
    elif isinstance(value, int) and abs(value) > _EXACT_IN_LUA:
        raise ValueError("Lua would round a whole number beyond 2^53")
    elif isinstance(value, float) and not math.isfinite(value):
        raise ValueError("a number must be finite")
    return value


Method = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,63}$")]
Arguments = Annotated[
    list[Annotated[JsonValue, AfterValidator(_fit_for_lua)]], Field(max_length=32)
]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    confirm: bool = False
    expires_in_s: float = Field(DEFAULT_EXPIRY_S, ge=1, le=MAX_EXPIRY_S)


class Command(_Request):
    """A GM command: through the bridge, or by SOAP, which gives its output."""

    kind: Literal["command", "soap"]
    command: Annotated[str, AfterValidator(_one_line)]


class GlobalCall(_Request):
    kind: Literal["global"]
    method: Method
    args: Arguments = []


class PlayerCall(_Request):
    kind: Literal["player", "playerbotAI"]
    player: str = Field(min_length=1, max_length=32)
    method: Method
    args: Arguments = []


class Raw(_Request):
    kind: Literal["raw"]
    source: str = Field(min_length=1, max_length=15_000)
    args: Arguments = []


class HookChange(_Request):
    kind: Literal["hook", "unhook"]
    family: str
    event: str | int


class Reload(_Request):
    kind: Literal["reload"]


Request = Command | GlobalCall | PlayerCall | Raw | HookChange | Reload


class OperatorRequest(RootModel[Annotated[Request, Field(discriminator="kind")]]):
    pass
