"""What residents go through in a human's company: how it moves them, and what is worth a word."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reconciler.engine.loop.session import Session
from reconciler.engine.residents.cooldowns import Cooldowns, When, timed
from reconciler.engine.residents.lane import is_free
from reconciler.engine.residents.memory import Diary
from reconciler.engine.residents.situation import person, resident_at
from reconciler.engine.residents.surroundings import Outlook
from reconciler.engine.residents.voices import attachments
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json
from reconciler.model.memory import Memory
from reconciler.model.world import BOT, DEAD, WITH_HUMAN, Player
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.dice import Dice, derive
from reconciler.residents import feelings
from reconciler.residents.choices import Act
from reconciler.residents.experience import as_data, place_name, player_in
from reconciler.residents.situation import News

_REMARKS_APART_S, _ALIKE_APART_S = 180, 600
#: A human who has just spoken is in a conversation already.
_UNGREETED_S = 120
_TOGETHER_EVERY_S = 300
_LEFT_DEAD_AFTER_S = 300
_IN_COMBAT = 4

#: By kind of memory.
_MARKS = {
    "boss": ("I fought beside {human} when {about} fell.", feelings.FOUGHT_BESIDE),
    "raised": ("I was raised from the dead in {human}'s company.", feelings.RAISED),
    "kicked": ("I was thrown out of {human}'s group in {place}.", feelings.KICKED),
    "left_dead": ("I was left lying dead in {place} by {human}.", feelings.LEFT_DEAD),
}


class Remark(NamedTuple):
    key: str
    news: News


class _Turn(NamedTuple):
    session: Session
    desired: DesiredState
    diary: Diary
    remarks: list[Remark]


class Company:
    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook
        #: By the worldserver's clock, and by ours.
        self._quiet, self._chores = Cooldowns(), Cooldowns()
        #: When each resident fell in a human's group, until it is up again or has borne its grudge.
        self._fallen: dict[int, float] = {}
        self._released: set[int] = set()

    def turn(self, session: Session, desired: DesiredState, events: Sequence[Json]) -> list[Remark]:
        turn = _Turn(session, desired, Diary(self._quiet), [])
        for event, when in timed(events, session.now):
            self._outlook.notice(event)
            # Nearly every event is about a bot that is by itself.
            if (row := event.get("who")) and (row[6] & (BOT | WITH_HUMAN) != BOT or "to" in event):
                self._notice(turn, event, player_in(row), when)
        self._resent_waiting(turn)
        if self._chores.take("together", session.now, _TOGETHER_EVERY_S):
            for party in self._outlook.parties(session.live.players):
                for bot, human in _pairs(turn, party):
                    turn.diary.feel(bot.key, human.name, feelings.TOGETHER)
        turn.diary.save(session)
        return turn.remarks

    def shift(self, seconds: float) -> None:
        self._chores.shift(seconds)
        self._fallen = {guid: time + seconds for guid, time in self._fallen.items()}

    def _notice(self, turn: _Turn, event: Json, who: Player, when: When) -> None:
        party = self._outlook.party_of(who.guid, turn.session.live.players)
        is_human = not who.flags & BOT
        match event["kind"]:
            case "chat" | "whisper" if is_human:
                self._quiet.take(("spoke", who.guid), when.at, _UNGREETED_S)
            case "login" if is_human and who.guild:
                for affinity, bot, _ in attachments(turn.session, turn.desired, [who]):
                    if affinity > 0 and bot.guild == who.guild:
                        self._greet(turn, bot, who, Act.GUILD, when)
            case "met":
                self._greet(turn, who, player_in(event["to"]), Act.SAY, when)
            case "boss":
                name = as_data(str(event.get("name", "a great foe")), 60)
                _mark(turn, "boss", party, when, name)
                self._remark(turn, "boss", party, when, name)
            case "level" if who.level > event.get("old", who.level):
                speakers = party if is_human else [p for p in party if not p.flags & BOT] + [who]
                kind = "level" if is_human else "own_level"
                self._remark(turn, kind, [who, *speakers], when, str(who.level))
            case "killed":
                if resident_at(turn.session, turn.desired, who.guid):
                    self._fallen[who.guid] = when.time
                    self._released.discard(who.guid)
                if party and all(member.flags & DEAD for member in party):
                    self._remark(turn, "wipe", party, when)
            case "repop" if who.guid in self._fallen:
                self._released.add(who.guid)
            case "resurrect":
                if self._no_longer_fallen(who) and who.guid not in self._released:
                    _mark(turn, "raised", [who, *_living_humans(party)], when)
            case "kicked":
                was_dead = who.flags & DEAD and self._no_longer_fallen(who)
                kind = "left_dead" if was_dead else "kicked"
                _mark(turn, kind, [who, player_in(event["to"])], when)
            case "group" if is_human and not event.get("joined"):
                self._resent_leaving(turn, who, [*map(player_in, event.get("with", ()))], when)

    def _no_longer_fallen(self, bot: Player) -> bool:
        """False if it was not known to be."""
        return self._fallen.pop(bot.guid, None) is not None

    def _resent_leaving(self, turn: _Turn, human: Player, left: list[Player], when: When) -> None:
        # Someone who logs out may only have lost the connection.
        if human.guid in turn.session.live.players and not human.flags & DEAD:
            dead = [p for p in left if p.flags & DEAD and self._no_longer_fallen(p)]
            _mark(turn, "left_dead", [human, *dead], when)

    def _resent_waiting(self, turn: _Turn) -> None:
        now, players = turn.session.now, turn.session.live.players
        for guid in [g for g, time in self._fallen.items() if now >= time + _LEFT_DEAD_AFTER_S]:
            del self._fallen[guid]
            self._released.discard(guid)
            if (bot := players.get(guid)) and bot.flags & DEAD:
                humans = _living_humans(self._outlook.party_of(guid, players))
                idle = [human for human in humans if not human.flags & _IN_COMBAT]
                _mark(turn, "left_dead", [bot, *idle], None)

    def _greet(self, turn: _Turn, bot: Player, human: Player, act: Act, when: When) -> None:
        resident = resident_at(turn.session, turn.desired, bot.guid)
        if not resident or self._quiet.left(("spoke", human.guid), when.at):
            return
        if self._quiet.take(("greeted", human.guid), when.at, _ALIKE_APART_S):
            news = News("greeting", person(turn.desired, human), act)
            turn.remarks.append(Remark(resident.key, news))

    def _remark(
        self, turn: _Turn, kind: str, party: Sequence[Player], when: When, about: str = ""
    ) -> None:
        """One companion speaks, to the first human of the list."""
        pairs = [pair for pair in _pairs(turn, party) if is_free(turn.session, pair[0].key)]
        if not pairs:
            return
        group = min(human.guid for _, human in pairs)
        if self._quiet.left(("remark", group), when.at):
            return
        if self._quiet.take(("remark", group, kind), when.at, _ALIKE_APART_S):
            self._quiet.take(("remark", group), when.at, _REMARKS_APART_S)
            bots = [bot for bot, _ in pairs]
            bot = Dice(derive(kind, when.at)).choice([b for b in bots if not b.pool] or bots)
            news = News(kind, person(turn.desired, pairs[0][1]), Act.PARTY, about)
            turn.remarks.append(Remark(bot.key, news))


def _pairs(turn: _Turn, players: Sequence[Player]) -> Iterator[tuple[Bot, Player]]:
    """Each resident among them, with each human."""
    for player in players:
        if bot := resident_at(turn.session, turn.desired, player.guid):
            yield from ((bot, human) for human in players if not human.flags & BOT)


def _living_humans(party: Sequence[Player]) -> list[Player]:
    return [member for member in party if not member.flags & (BOT | DEAD)]


def _mark(
    turn: _Turn, kind: str, players: Sequence[Player], when: When | None, about: str = ""
) -> None:
    sentence, warmth = _MARKS[kind]
    for bot, human in _pairs(turn, players):
        place = place_name(turn.desired.catalog, turn.session.live.players[bot.guid or 0].zone)
        text = sentence.format(human=human.name, place=place, about=about)
        memory = Memory(when.time if when else turn.session.now, kind, human.name, text)
        turn.diary.note(bot.key, memory, when.at if when else None, warmth.every_s)
        turn.diary.feel(bot.key, human.name, warmth, when.at if when else None)
