"""A scripted worldserver that speaks docs/protocol.md, and is light enough for 20,000 players."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import hypot

from reconciler.model.catalog import ZONES
from reconciler.model.dungeons import DUNGEONS
from reconciler.model.journal import Json
from reconciler.model.world import BOT, GROUPED, IN_PARTY, Player

#: Takes the route's last word and the request's fields, and gives the reply.
Send = Callable[[str, Json], Json]

POLL_MS = 750
BATCH = 500
_ENVELOPE = {"protocol": 1, "boot": "bench", "tick_ms": 10}
_CELL_YARDS = 20
_DUNGEON_ON = {dungeon.map: dungeon.zone for dungeon in DUNGEONS.values()}


@cache
def _zone_of_cell(map_id: int, column: int, row: int) -> int:
    x, y = column * _CELL_YARDS, row * _CELL_YARDS
    return min(
        (hypot(point.x - x, point.y - y), zone.parent or zone.id)
        for zone in ZONES.values()
        for point in zone.points
        if point.map == map_id
    )[1]


def zone_at(point: Sequence[float]) -> int:
    """That of the catalog's nearest point, since bots land a few yards apart."""
    if point[0] in _DUNGEON_ON:
        return _DUNGEON_ON[int(point[0])]
    return _zone_of_cell(int(point[0]), *(round(each / _CELL_YARDS) for each in point[1:3]))


class Peer:
    """Every operation succeeds at once, and sends the events that the script would."""

    def __init__(self, players: Iterable[Player], send: Send) -> None:
        self.players = {player.guid: player for player in players}
        self.events: list[Json] = []
        self._send = send
        self._results: list[Json] = []
        self._seq = 1
        self._more = False

    @property
    def has_more(self) -> bool:
        return bool(self.events or self._results or self._more)

    def exchange(self) -> list[Json]:
        """Makes one request, and gives the operations that came back."""
        if self.events:
            batch, self.events = self.events[:BATCH], self.events[BATCH:]
            reply = self._send("event", {**_ENVELOPE, "seq": self._seq, "events": batch})
            self._seq += len(batch)
        elif self._results:
            batch, self._results = self._results, []
            reply = self._send("result", {**_ENVELOPE, "results": batch})
        else:
            reply = self._send("poll", _ENVELOPE)
        # For a while after a hello every reply says `more`, and an injected clock stands still.
        self._more = reply["more"] and bool(reply["ops"])
        if reply["resync"] and not self.events:
            self._synchronise()
        ops: list[Json] = reply["ops"]
        self._results += [{"id": op["id"], "ok": True, "value": self._perform(op)} for op in ops]
        return ops

    def tell(self, kind: str, player: Player) -> None:
        """Something has happened to a player, who is now like this."""
        self.players[player.guid] = player
        self.events.append({"kind": kind, "who": player})

    def _synchronise(self) -> None:
        hello = {"script": 1, "lua": "none", "realm_id": 1, "uptime_s": 3600, "poll_ms": POLL_MS}
        bindings = {"playerbots": True, "armor": True, "raw": False}
        lists: Json = {"protected": [], "always_protected": [], "hooks": [], "game_events": []}
        self.events.append({"kind": "hello", **hello, **bindings, **lists})
        rows = list(self.players.values())
        for start in range(0, len(rows), BATCH):
            ends = {"first": start == 0, "last": start + BATCH >= len(rows)}
            self.events.append({"kind": "snapshot", "players": rows[start : start + BATCH], **ends})

    def _perform(self, op: Json) -> Json:
        if op["kind"] == "party":
            for member in op["members"]:
                joining = self.players[member["guid"]]
                self.tell("party", joining._replace(flags=BOT | GROUPED | IN_PARTY))
        if "target" not in op:
            return {}
        guid, account, name = (op["target"][field] for field in ("guid", "account", "name"))
        player = self.players.pop(guid, None) or Player(guid, account, name, 1, 0, 12, BOT, 0)
        if point := op.get("point"):
            player = player._replace(map=point[0], zone=zone_at(point))
            self.events.append({"kind": "zone", "who": player, "area": player.zone})
        if op["kind"] == "part":
            player = player._replace(flags=BOT)
            self.events.append({"kind": "party", "who": player})
        if op["kind"] in ("login", "logout"):
            self.events.append({"kind": op["kind"], "who": player})
        if op["kind"] != "logout":
            self.players[guid] = player
        return {"who": player, "zone": player.zone, "repaired": []}
