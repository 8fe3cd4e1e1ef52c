"""Schedules residents' decisions. A model is asked on other threads, and never waited for."""

import heapq
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NamedTuple

import structlog

from reconciler.database import DatabaseError
from reconciler.engine.engine import Engine
from reconciler.engine.loop.session import Session
from reconciler.engine.residents.addressing import Addressing
from reconciler.engine.residents.by_hand import report
from reconciler.engine.residents.company import Company
from reconciler.engine.residents.consulting import Consulting, OverBudget
from reconciler.engine.residents.cooldowns import Cooldowns, timed
from reconciler.engine.residents.lane import (
    SPEECH_GAP_S,
    NotNow,
    Occasion,
    SafeLane,
    entry_of,
    is_free,
    scene_of,
)
from reconciler.engine.residents.memory import heard_in, keep_memories
from reconciler.engine.residents.situation import (
    NotAResident,
    Scene,
    as_saved,
    knows_voices,
    options_of,
    resident_named,
    situation_of,
)
from reconciler.engine.residents.surroundings import Outlook
from reconciler.engine.residents.voices import Voices
from reconciler.model import realm
from reconciler.model.errors import RealmctlError
from reconciler.model.in_flight import Duty
from reconciler.model.journal import Json, State
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.dice import Dice, derive
from reconciler.residents import deterministic
from reconciler.residents.choices import SPEECH, Choice, Deed, check
from reconciler.residents.model_calls import Answer, Overloaded, Unavailable, too_slow
from reconciler.residents.providers import Models, choice_in, uses_model
from reconciler.residents.situation import Heard, News, Situation

#: A decision that hasn't begun by then, or a line that hasn't had its turn, is dropped.
STALE_S = 60
#: Both of those waits, and the most that `timeout_s` can be.
LONGEST_DECISION_S = 2 * STALE_S + 600
MOST_WAITING = 200
#: A human who has waited so long for the model to be free is answered without it.
_PATIENCE_S = 30
#: Each reads the store on the engine thread.
_STARTS_PER_TURN = 4
_LOOKS_PER_TURN = 200
_SAME_TROUBLE_EVERY_S = 600

log = structlog.get_logger()


class _Cue(NamedTuple):
    """A reason for one resident to decide."""

    key: str
    time: float
    heard: Heard | None = None
    #: Where to report a decision that was asked for by hand.
    asker: Future[Json] | None = None
    dry_run: bool = False
    news: News | None = None
    #: When it was heard, by the worldserver's clock.
    at: float = 0

    @property
    def occasion(self) -> Occasion:
        if self.heard:
            name, in_raid = self.heard.speaker.name, self.heard.channel == "raid"
            return Occasion(f"{name} spoke to it", listener=name, in_raid=in_raid)
        if self.news:
            name = self.news.human.name
            return Occasion(f"a remark to {name}", routine=True, listener=name, in_raid=True)
        return Occasion("asked to decide") if self.asker else Occasion("unprompted", routine=True)


@dataclass(slots=True)
class _Thought:
    cue: _Cue
    situation: Situation
    settings: realm.Residents
    began: float
    #: The model's answer to come, until there is a choice.
    answer: Future[Answer] | Choice


class Residents:
    def __init__(self, engine: Engine, llm_url: str | None, llm_api_key: str | None = None) -> None:
        self._engine = engine
        self.lane = SafeLane()
        self._model = Consulting(Models(llm_url, llm_api_key), engine.link.wake.set)
        self._outlook = Outlook()
        self._company = Company(self._outlook)
        self._addressing = Addressing()
        self._voices = Voices()
        #: By the worldserver's clock, and by ours.
        self._quiet, self._troubles = Cooldowns(), Cooldowns()
        self._desired: DesiredState | None = None
        #: A heap of when each identity next decides unprompted.
        self._due: list[tuple[float, str]] = []
        #: By resident, by who asked, and by when they began to.
        self._cues: dict[tuple[str, object, float], _Cue] = {}
        self._thoughts: dict[str, _Thought] = {}

    def decide(self, session: Session, name: str, *, dry_run: bool) -> Future[Json]:
        """Queues one decision, and gives the promise of its report."""
        if self not in self._engine.participants:
            raise NotNow("residents decide only under `realmctl serve`", "start it, or wait for it")
        asker: Future[Json] = Future()
        # Whoever stops waiting for it can't cancel it then.
        asker.set_running_or_notify_cancel()
        key = _scene(session, name, dry_run).bot.key
        if not self._queue(_Cue(key, session.now, None, asker, dry_run), asker):
            raise NotNow("too many decisions are waiting", "try again in a minute")
        return asker

    def turn(self, session: Session, events: Sequence[Json]) -> None:
        """Called on the engine thread, under `serve` only."""
        desired = session.desired
        if desired is None:
            return
        if desired is not self._desired:
            self._reschedule(desired, session.now)
        if desired.identities or desired.realm.residents.pool_bots:
            self._listen(session, desired, events)
        self._voices.turn(session, desired, events)
        self._start_thoughts(session, desired.realm.residents)
        for thought in list(self._thoughts.values()):
            self._finish(session, thought)

    def shift_times(self, seconds: float) -> None:
        """Called when the machine's clock has been set."""
        for part in (self.lane, self._model, self._company, self._troubles):
            part.shift(seconds)
        self._due = [(time + seconds, key) for time, key in self._due]
        self._cues = {slot: c._replace(time=c.time + seconds) for slot, c in self._cues.items()}
        for thought in self._thoughts.values():
            thought.began += seconds

    def close(self) -> None:
        """Called once the engine has stopped. Calls under way end with the process."""
        for cue in (*self._cues.values(), *(thought.cue for thought in self._thoughts.values())):
            if cue.asker:
                cue.asker.set_exception(NotNow("the service has stopped"))
        self._cues.clear()
        self._thoughts.clear()

    def _reschedule(self, desired: DesiredState, now: float) -> None:
        self._desired, cadence = desired, desired.realm.residents.cadence_s
        # Each keeps its own moment within the cadence, through edits and restarts.
        self._due = sorted(
            (now + (Dice(derive(key)).fraction() * cadence - now) % cadence, key)
            for key in desired.identities
        )

    def _listen(self, session: Session, desired: DesiredState, events: Sequence[Json]) -> None:
        addresses = {}
        for place, (event, when) in enumerate(timed(events, session.now)):
            if hearers := heard_in(session, desired, event, when.time):
                keys, heard = addresses[place] = self._addressing.choose(
                    session, event, hearers, when.at
                )
                for key in keys:
                    self._queue(_Cue(key, session.now, heard, at=when.at), heard.speaker.name)
        keep_memories(session, desired, events, self._quiet, addresses)
        for key, news in self._company.turn(session, desired, events):
            if knows_voices(session):
                self._queue(_Cue(key, session.now, news=news), news.kind)

    def _queue(self, cue: _Cue, source: object) -> bool:
        """Lines that came faster than it can answer are one cue, which has the last of them."""
        alike = (slot for slot in self._cues if slot[:2] == (cue.key, source))
        hasty = (slot for slot in alike if abs(cue.at - self._cues[slot].at) < SPEECH_GAP_S)
        slot = next(hasty, (cue.key, source, cue.at))
        has_room = len(self._cues) < MOST_WAITING or slot in self._cues
        if has_room:
            self._cues[slot] = cue
        return has_room

    def _start_thoughts(self, session: Session, settings: realm.Residents) -> None:
        now, started = session.now, 0

        def must_wait() -> bool:
            return uses_model(settings) and self._model.keeps_waiting(settings, now)

        for slot, cue in list(self._cues.items()):
            is_patient = not cue.heard or now < cue.time + _PATIENCE_S
            if now > cue.time + STALE_S:
                del self._cues[slot]
                self._give_up(session, cue, _busy())
            elif started < _STARTS_PER_TURN and self._is_ready_for(session, cue):
                is_crowded = must_wait()
                if not (is_crowded and is_patient):
                    del self._cues[slot]
                    self._start(session, cue, settings, is_crowded=is_crowded)
                    started += 1
        for _ in range(min(len(self._due), _LOOKS_PER_TURN)):
            if self._cues or started >= _STARTS_PER_TURN or self._due[0][0] > now or must_wait():
                break
            key = self._due[0][1]
            heapq.heapreplace(self._due, (now + settings.cadence_s, key))
            if key not in self._thoughts and is_free(session, key):
                self._start(session, _Cue(key, now), settings)
                started += 1

    def _is_ready_for(self, session: Session, cue: _Cue) -> bool:
        # Until it can speak, a newer line from the same human may take this one's place.
        tongue_tied = cue.heard and self.lane.speech_wait_s(session, cue.key)
        return cue.key not in self._thoughts and not tongue_tied

    def _start(
        self, session: Session, cue: _Cue, settings: realm.Residents, *, is_crowded: bool = False
    ) -> None:
        actual = self._engine.view.actual
        visits = actual.observed.live.visits if actual else {}
        try:
            scene = _scene(session, cue.key, cue.dry_run, pool_bots=True)
            around = self._outlook.around(session, scene.desired, scene.bot, scene.player)
            with session.ledger.lock.transaction() as db:
                situation = situation_of(db, scene, visits, cue.heard, cue.news, around)
        except RealmctlError as error:
            self._give_up(session, cue, error)
            return
        answer: Future[Answer] | Choice
        if uses_model(settings) and not is_crowded:
            answer = self._model.ask(cue.key, settings, situation, routine=cue.occasion.routine)
        else:
            answer = deterministic.decide(situation)
        if is_crowded:
            self._note_trouble(session, cue, _busy())
        self._thoughts[cue.key] = _Thought(cue, situation, settings, session.now, answer)

    def _finish(self, session: Session, thought: _Thought) -> None:
        cue = thought.cue
        del self._thoughts[cue.key]
        try:
            deed = self._carry_out(session, thought)
            if deed is None:
                self._thoughts[cue.key] = thought
            elif cue.asker:
                session.commit()
                told = report(thought.settings, thought.situation, deed, done=not cue.dry_run)
                cue.asker.set_result(told)
        except RealmctlError as error:
            self._give_up(session, cue, error, thought)

    def _carry_out(self, session: Session, thought: _Thought) -> Deed | None:
        """None while the answer, or its turn to speak, is still to come."""
        cue, choice = thought.cue, self._choice(session, thought)
        if choice is None:
            return None
        thought.answer = choice
        if session.now > thought.began + thought.settings.timeout_s + STALE_S:
            raise _busy()
        deed = check(choice, thought.situation.options)
        if cue.dry_run:
            return deed
        scene = scene_of(session, cue.key, pool_bots=True)
        if deed.act in SPEECH and self.lane.speech_wait_s(session, cue.key):
            return None
        if session.now > thought.began:
            # The world has moved on since the provider was asked.
            with session.ledger.lock.transaction() as db:
                deed = check(choice, options_of(db, scene, cue.heard, cue.news))
        self.lane.perform(session, scene, deed, cue.occasion)
        return deed

    def _choice(self, session: Session, thought: _Thought) -> Choice | None:
        """`deterministic` stands in for a model that gives none, except in a trial by hand."""
        if isinstance(thought.answer, Choice):
            return thought.answer
        try:
            if thought.answer.done():
                return choice_in(thought.answer.result())
            if session.now > thought.began + thought.settings.timeout_s:
                raise too_slow(thought.settings)
        except (Unavailable, OverBudget) as error:
            if isinstance(error, Overloaded):
                self._model.rest(error, session.now)
            if thought.cue.asker:
                raise
            self._note_trouble(session, thought.cue, error)
            return deterministic.decide(thought.situation)
        return None

    def _give_up(
        self, session: Session, cue: _Cue, error: RealmctlError, thought: _Thought | None = None
    ) -> None:
        if cue.asker and thought:
            cue.asker.set_result(report(thought.settings, thought.situation, error, done=False))
        elif cue.asker:
            cue.asker.set_exception(error)
        if isinstance(error, DatabaseError):
            raise error
        if not (cue.dry_run or isinstance(error, NotNow | NotAResident)):
            self._note_trouble(session, cue, error)

    def _note_trouble(self, session: Session, cue: _Cue, error: RealmctlError) -> None:
        # These would be the same for every decision, until someone mends the cause.
        if isinstance(error, Unavailable | OverBudget):
            if cue.occasion.routine and isinstance(error, OverBudget):
                return
            if not self._troubles.take(error.message, session.now, _SAME_TROUBLE_EVERY_S):
                return
            log.warning("residents do without the model", cause=error.message, fix=error.hint)
        bot = session.ledger.bots.get(cue.key)
        name = bot.name if bot else cue.key
        entry = entry_of(session, name, "decide", State.FAILED, cue.occasion.reason)
        session.ledger.record(entry._replace(detail=error.one_line, routine=cue.occasion.routine))


def _busy() -> Unavailable:
    return Unavailable(
        "a decision waited too long for its turn",
        "raise `residents.budgets.concurrency`, or choose a faster `residents.model`",
    )


def _scene(session: Session, name: str, dry_run: bool, pool_bots: bool = False) -> Scene:
    """A dry run does nothing, so it needs neither the resident nor the realm to be free."""
    if not (dry_run and session.desired):
        return scene_of(session, name, pool_bots)
    bot, live = resident_named(session.ledger.bots, session.desired, name), session.live
    guid = bot.guid or 0
    player = live.players.get(guid) or as_saved(bot, session.characters.get(guid))
    return Scene(
        session.desired, bot, player, live.duties.get(guid, Duty()), live.players, session.now
    )
