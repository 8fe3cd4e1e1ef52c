"""Schedules residents' decisions. A model is asked on other threads, and never waited for."""

import heapq
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple

import structlog

from reconciler.database import DatabaseError
from reconciler.engine.engine import Engine
from reconciler.engine.loop.session import Session
from reconciler.engine.residents.by_hand import report
from reconciler.engine.residents.lane import NotNow, Occasion, SafeLane, entry_of, scene_of
from reconciler.engine.residents.memory import Cooldowns, keep_memories, spoken_to
from reconciler.engine.residents.situation import (
    NotAResident,
    Scene,
    as_saved,
    options_of,
    resident_named,
    situation_of,
)
from reconciler.model import realm
from reconciler.model.errors import RealmctlError
from reconciler.model.in_flight import Duty
from reconciler.model.journal import Json, State
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.dice import Dice, derive
from reconciler.residents import deterministic, ollama
from reconciler.residents.budget import Call, Spending
from reconciler.residents.choices import SPEECH, Choice, Deed, check, parse
from reconciler.residents.situation import Heard, Situation

#: A decision that hasn't begun by then, or a line that hasn't had its turn, is dropped.
STALE_S = 60
#: Both of those waits, and the most that `timeout_s` can be.
LONGEST_DECISION_S = 2 * STALE_S + 600
MOST_WAITING = 200
#: Each reads the store on the engine thread.
_STARTS_PER_TURN = 4
_LOOKS_PER_TURN = 200
#: Unprompted decisions leave the rest of each budget for answering humans.
_UNPROMPTED_SHARE = 0.5
#: How often a human who names nobody gets a bystander's attention.
_BYSTANDER_EVERY_S = 15
_SAME_TROUBLE_EVERY_S = 600

log = structlog.get_logger()


class OverBudget(RealmctlError):
    pass


class _Cue(NamedTuple):
    """A reason for one resident to decide."""

    key: str
    time: float
    heard: Heard | None = None
    #: Where to report a decision that was asked for by hand.
    asker: Future[Json] | None = None
    dry_run: bool = False

    @property
    def occasion(self) -> Occasion:
        if self.heard:
            name = self.heard.speaker.name
            return Occasion(f"{name} spoke to it", listener=name)
        return Occasion("asked to decide") if self.asker else Occasion("unprompted", routine=True)


@dataclass(slots=True)
class _Thought:
    cue: _Cue
    situation: Situation
    settings: realm.Residents
    answer: Future[ollama.Answer] = field(default_factory=Future)
    call: Call | None = None


class Residents:
    def __init__(self, engine: Engine, llm_url: str | None) -> None:
        self._engine = engine
        self._llm_url = llm_url
        self.lane = SafeLane()
        self._quiet = Cooldowns()
        self._spending = Spending()
        self._desired: DesiredState | None = None
        #: A heap of when each identity next decides unprompted.
        self._due: list[tuple[float, str]] = []
        #: By resident and by who asked, so that a flood of whispers is one cue.
        self._cues: dict[tuple[str, object], _Cue] = {}
        self._thoughts: dict[str, _Thought] = {}
        #: A call that was given up on counts against the concurrency until it ends.
        self._calls: list[Future[ollama.Answer]] = []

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
        keep_memories(session, desired, events, self._quiet)
        for keys, heard in spoken_to(session, desired, events):
            for key in self._addressed(session, keys, heard):
                self._queue(_Cue(key, session.now, heard), heard.speaker.name)
        self._start_thoughts(session, desired.realm.residents)
        for thought in list(self._thoughts.values()):
            self._finish(session, thought)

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

    def _addressed(self, session: Session, keys: list[str], heard: Heard) -> list[str]:
        """Whoever is whispered to or named; else one bystander, since a chorus would be a pest."""
        free = [key for key in keys if _is_free(session, key)]
        named = [key for key in free if heard.whispered or key.lower() in heard.text.lower()]
        if named or not free:
            return named
        if not self._quiet.take(("bystander", heard.speaker.name), session.now, _BYSTANDER_EVERY_S):
            return []
        return [Dice(derive(heard.text, session.now)).choice(free)]

    def _queue(self, cue: _Cue, source: object) -> bool:
        has_room = len(self._cues) < MOST_WAITING or (cue.key, source) in self._cues
        if has_room:
            self._cues[cue.key, source] = cue
        return has_room

    def _start_thoughts(self, session: Session, settings: realm.Residents) -> None:
        now, started = session.now, 0
        self._calls = [call for call in self._calls if not call.done()]

        def has_room() -> bool:
            return started < _STARTS_PER_TURN and len(self._calls) < settings.budgets.concurrency

        for slot, cue in list(self._cues.items()):
            if now > cue.time + STALE_S:
                del self._cues[slot]
                self._give_up(session, cue, _busy())
            elif has_room() and self._is_ready_for(session, cue):
                del self._cues[slot]
                self._start(session, cue, settings)
                started += 1
        for _ in range(min(len(self._due), _LOOKS_PER_TURN)):
            if self._cues or not has_room() or self._due[0][0] > now:
                break
            key = self._due[0][1]
            heapq.heapreplace(self._due, (now + settings.cadence_s, key))
            if key not in self._thoughts and _is_free(session, key):
                self._start(session, _Cue(key, now), settings)
                started += 1

    def _is_ready_for(self, session: Session, cue: _Cue) -> bool:
        # Until it can speak, a newer line from the same human may take this one's place.
        tongue_tied = cue.heard and self.lane.speech_wait_s(session, cue.key)
        return cue.key not in self._thoughts and not tongue_tied

    def _start(self, session: Session, cue: _Cue, settings: realm.Residents) -> None:
        actual = self._engine.view.actual
        visits = actual.observed.live.visits if actual else {}
        try:
            scene = _scene(session, cue.key, cue.dry_run)
            with session.ledger.lock.transaction() as db:
                situation = situation_of(db, scene, visits, cue.heard)
        except RealmctlError as error:
            self._give_up(session, cue, error)
            return
        thought = self._thoughts[cue.key] = _Thought(cue, situation, settings)
        if settings.provider is realm.Provider.OLLAMA:
            self._ask_model(thought)
        else:
            choice = deterministic.decide(situation)
            thought.answer.set_result(ollama.Answer(choice.model_dump_json(), 0))

    def _ask_model(self, thought: _Thought) -> None:
        cue, situation, answer = thought.cue, thought.situation, thought.answer
        call = Call(situation.now, cue.key, ollama.most_tokens(situation))
        share = _UNPROMPTED_SHARE if cue.occasion.routine else 1
        if spent := self._spending.exceeded_by(call, thought.settings.budgets, share):
            answer.set_exception(OverBudget(f"`residents.budgets.{spent}` is spent for now"))
            return

        def ask() -> None:
            try:
                answer.set_result(ollama.ask(self._llm_url, thought.settings, situation))
            except Exception as error:
                answer.set_exception(error)
            self._engine.link.wake.set()

        thought.call = call
        self._spending.add(call)
        self._calls.append(answer)
        # Not a pool, whose threads would hold up the end of the process.
        threading.Thread(target=ask, name="resident", daemon=True).start()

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
        cue, situation = thought.cue, thought.situation
        overdue_s = session.now - situation.now - thought.settings.timeout_s
        if not thought.answer.done():
            if overdue_s > 0:
                raise ollama.too_slow(thought.settings)
            return None
        if overdue_s > STALE_S:
            raise _busy()
        choice = parse(self._answer_to(thought), Choice)
        deed = check(choice, situation.options)
        if cue.dry_run:
            return deed
        scene = scene_of(session, cue.key)
        if deed.act in SPEECH and self.lane.speech_wait_s(session, cue.key):
            return None
        if session.now > situation.now:
            # The world has moved on since the provider was asked.
            with session.ledger.lock.transaction() as db:
                deed = check(choice, options_of(db, scene, cue.heard))
        self.lane.perform(session, scene, deed, cue.occasion)
        return deed

    def _answer_to(self, thought: _Thought) -> str:
        error = thought.answer.exception()
        if error and not isinstance(error, RealmctlError):
            raise ollama.Unavailable(f"the call to the model failed with {type(error).__name__}")
        answer = thought.answer.result()
        if thought.call and answer.tokens:
            self._spending.correct(thought.call, answer.tokens)
        return answer.text

    def _give_up(
        self, session: Session, cue: _Cue, error: RealmctlError, thought: _Thought | None = None
    ) -> None:
        if cue.asker and thought:
            cue.asker.set_result(report(thought.settings, thought.situation, error, done=False))
        elif cue.asker:
            cue.asker.set_exception(error)
        if isinstance(error, DatabaseError):
            raise error
        if cue.dry_run or isinstance(error, NotNow | NotAResident):
            return
        # These would be the same for every decision, until someone mends the cause.
        if isinstance(error, ollama.Unavailable | OverBudget):
            if cue.occasion.routine and isinstance(error, OverBudget):
                return
            if not self._quiet.take(error.message, session.now, _SAME_TROUBLE_EVERY_S):
                return
            log.warning("residents can't decide", cause=error.message, fix=error.hint)
        entry = entry_of(session, cue.key, "decide", State.FAILED, cue.occasion.reason)
        session.ledger.record(entry._replace(detail=error.one_line, routine=cue.occasion.routine))


def _busy() -> ollama.Unavailable:
    return ollama.Unavailable(
        f"a decision waited over {STALE_S} s for its turn, and was dropped",
        "raise `residents.budgets.concurrency`, or choose a faster `residents.model`",
    )


def _is_free(session: Session, key: str) -> bool:
    try:
        scene_of(session, key)
    except (NotNow, NotAResident):
        return False
    return True


def _scene(session: Session, name: str, dry_run: bool) -> Scene:
    """A dry run does nothing, so it needs neither the resident nor the realm to be free."""
    if not (dry_run and session.desired):
        return scene_of(session, name)
    bot, live = resident_named(session.ledger.bots, session.desired, name), session.live
    guid = bot.guid or 0
    player = live.players.get(guid) or as_saved(bot, session.characters.get(guid))
    return Scene(
        session.desired, bot, player, live.duties.get(guid, Duty()), live.players, session.now
    )
