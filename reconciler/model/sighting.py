"""What is said in place of a count, while nobody can tell who is in the world."""

from datetime import datetime
from typing import NamedTuple

from reconciler.model.journal import Json, timestamp


class Unseen(NamedTuple):
    why: str
    #: The last sign that the worldserver ran; None if there has never been one.
    last_seen: float | None = None

    @classmethod
    def from_json(cls, said: Json) -> "Unseen":
        at = said["last_seen"]
        return cls(said["why"], datetime.fromisoformat(at).timestamp() if at else None)

    def __str__(self) -> str:
        if self.last_seen is None:
            return f"{self.why}; never seen"
        return f"{self.why}; last seen {timestamp(self.last_seen)[:19].replace('T', ' ')} UTC"

    def to_json(self) -> Json:
        return {"why": self.why, "last_seen": self.last_seen and timestamp(self.last_seen)}
