"""What a resident knows of the world around it."""

from collections.abc import Mapping
from datetime import datetime

from reconciler.engine.loop.session import Session
from reconciler.model.day import STAY, Intent, blocks
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json
from reconciler.model.realm.windows import EVENTS
from reconciler.model.world import IN_INSTANCE, WITH_HUMAN, Player
from reconciler.plan.desired import DesiredState
from reconciler.residents.experience import GROUP, as_data, place_name
from reconciler.residents.situation import Surroundings

#: By the core's `WeatherState`.
_WEATHER = {
    0: "clear weather",
    1: "fog",
    3: "light rain",
    **dict.fromkeys((4, 90), "rain"),
    5: "heavy rain",
    6: "light snow",
    **dict.fromkeys((7, 106), "snow"),
    8: "heavy snow",
    **dict.fromkeys((22, 41, 42), "blowing sand"),
    86: "thunder",
}
#: Each lasts until that hour.
_TIMES_OF_DAY = ((5, "night"), (12, "morning"), (18, "afternoon"), (22, "evening"), (24, "night"))
_GROUPED = 16
_MOST_FESTIVALS, _MOST_NAMED, _MAX_CONTEXT = 3, 9, 500


class Outlook:
    """The weather and the groups, as far as events have told of them."""

    def __init__(self) -> None:
        self._weather: dict[object, str] = {}
        #: By guid: all the members of its group.
        self._parties: dict[int, tuple[int, ...]] = {}

    def notice(self, event: Json) -> None:
        kind = event["kind"]
        if "party" in event:
            self._parties |= dict.fromkeys(event["party"], tuple(event["party"]))
        elif kind == GROUP and "who" in event:
            guids = (event["who"][0], *(row[0] for row in event.get("with", ())))
            # After a parting, the next roll call says who is left.
            self._parties |= dict.fromkeys(guids, guids if event.get("joined") else ())
        elif kind == "logout":
            self._parties.pop(event["who"][0], None)
        elif kind == "weather":
            self._weather[str(event.get("zone"))] = _WEATHER.get(event.get("state", -1), "")
        elif kind == "startup":
            self._weather.clear()

    def party_of(self, guid: int, players: Mapping[int, Player]) -> list[Player]:
        """Itself included."""
        members = filter(None, map(players.get, self._parties.get(guid, ())))
        return [member for member in members if member.flags & _GROUPED]

    def parties(self, players: Mapping[int, Player]) -> list[list[Player]]:
        """Those with a human. Any other is told of again when it matters, so it is dropped."""
        self._parties = {
            guid: party
            for guid, party in self._parties.items()
            if any(member.flags & WITH_HUMAN for member in self.party_of(guid, players))
        }
        return [
            self.party_of(guid, players)
            for guid, party in self._parties.items()
            if guid == party[0]
        ]

    def around(
        self, session: Session, desired: DesiredState, bot: Bot, player: Player
    ) -> Surroundings:
        party = self.party_of(player.guid, session.live.players) if player.flags & _GROUPED else []
        running = session.live.game_events or frozenset()
        festivals = [name for name, ids in EVENTS.items() if len(ids) == 1 and ids[0] in running]
        return always_known(desired, session.now)._replace(
            weather="" if player.flags & IN_INSTANCE else self._weather.get(str(player.zone), ""),
            festivals=festivals[:_MOST_FESTIVALS],
            party=[each.name for each in party if each is not player][:_MOST_NAMED],
            later=None if player.flags & WITH_HUMAN else _later(session, desired, bot),
        )


def always_known(desired: DesiredState, now: float) -> Surroundings:
    context = as_data(desired.realm.director.context or "", _MAX_CONTEXT)
    return Surroundings(_time_of_day(desired.local(now)), context=context)


def _time_of_day(clock: datetime) -> str:
    return next(name for until, name in _TIMES_OF_DAY if clock.hour < until)


def _later(session: Session, desired: DesiredState, bot: Bot) -> tuple[Intent, str] | None:
    day, clock = session.ledger.days.get(bot.key), desired.local(session.now)
    if day is None or day.date != clock.date().isoformat():
        return None
    block = next((each for each in blocks(day) if each.start > clock.hour), None)
    if block is None or block.zone == STAY:
        return None
    return block.intent, place_name(desired.catalog, block.zone)
