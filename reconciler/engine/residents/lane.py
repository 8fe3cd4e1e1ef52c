"""The safe lane: the only way from a resident's choice to the world."""

import hashlib
import secrets
from typing import NamedTuple

from reconciler.engine.loop.session import Session
from reconciler.engine.residents.cooldowns import Cooldowns
from reconciler.engine.residents.situation import (
    NotAResident,
    Scene,
    knows_voices,
    options_of,
    resident_named,
)
from reconciler.model.day import STAY, Intent, Slot
from reconciler.model.errors import RealmctlError
from reconciler.model.in_flight import Duty
from reconciler.model.journal import Entry, Json, Operation, State
from reconciler.model.realm import Lifecycle
from reconciler.model.world import BOT, PAUSED
from reconciler.plan.generate.places import is_safe
from reconciler.residents.choices import SPEECH, Act, Choice, Deed, check
from reconciler.residents.experience import own_reply
from reconciler.store import reads
from reconciler.store.memories import remember

SPEECH_GAP_S = 3.0
ANY_SPEECH_GAP_S = 0.2
ERRAND_GAP_S = 60.0
ERRAND_S = 1800


class NotNow(RealmctlError):
    """The resident, or the realm, can't act at present."""


class TooSoon(RealmctlError):
    def __init__(self, name: str, wait_s: float) -> None:
        super().__init__(f"it is too soon for {name} to do that", f"wait {wait_s:.1f} s")
        self.wait_s = wait_s


class KeyReused(RealmctlError):
    pass


class Occasion(NamedTuple):
    """Why a resident acts."""

    reason: str
    #: Nobody asked, so its journal entry may expire.
    routine: bool = False
    #: Whom it answers.
    listener: str | None = None
    #: Its party's line is for the whole raid.
    in_raid: bool = False


def can_act(session: Session) -> bool:
    return session.seeing and not (session.controls.suspended or session.stall_id)


def scene_of(session: Session, name: str, pool_bots: bool = False) -> Scene:
    """Raises unless this is one of our residents, and free to act.

    With `pool_bots`, the key of a pool bot will do where the realm lets those answer.
    """
    desired = session.desired
    if desired is None or not can_act(session):
        raise NotNow("the realm takes no actions now", "it is suspended, stalled or out of reach")
    bot = session.ledger.bots.get(name) if pool_bots and desired.realm.residents.pool_bots else None
    if not (bot and bot.pool):
        bot = resident_named(session.ledger.bots, desired, name)
    player = session.live.players.get(bot.guid or 0)
    if player is None or not player.flags & BOT or player.account != bot.account:
        raise NotNow(f"{bot.name} is not online")
    state = Lifecycle.ONLINE if bot.pool else desired.identities[bot.key].state
    if state is not Lifecycle.ONLINE or bot.paused or player.flags & PAUSED:
        raise NotNow(f"{bot.name} is paused, or about to leave")
    duty = session.live.duties.get(player.guid, Duty())
    players = session.live.players
    return Scene(desired, bot, player, duty, players, session.now, knows_voices(session))


def is_free(session: Session, key: str) -> bool:
    try:
        scene_of(session, key, pool_bots=True)
    except (NotNow, NotAResident):
        return False
    return True


def entry_of(session: Session, name: str, kind: str, state: State, reason: str) -> Entry:
    return session.entry(kind, state, reason, name)._replace(actor=f"resident:{name}")


class SafeLane:
    def __init__(self) -> None:
        self._pace = Cooldowns()

    def request(
        self, session: Session, name: str, choice: Choice, caller: str, idempotency_key: str | None
    ) -> Json:
        """A choice that came through `POST /api/actions`."""
        id_ = _digest("action", caller, idempotency_key or secrets.token_hex())
        asked = _digest(name, choice.model_dump_json())
        with session.ledger.lock.transaction() as db:
            op = reads.operation(db, id_)
        if op is None:
            scene, occasion = scene_of(session, name), Occasion(f"asked with the {caller} token")
            with session.ledger.lock.transaction() as db:
                deed = check(choice, options_of(db, scene))
            op = self.perform(session, scene, deed, occasion, id_)
            op.context |= {"asked": asked, "summary": deed.summary}
            if idempotency_key or deed.act is not Act.NOTHING:
                session.ledger.changes.operations[id_] = op
        elif op.context["asked"] != asked:
            raise KeyReused("that Idempotency-Key was used for another action", "send a new key")
        summary = op.context["summary"]
        return {"id": op.id, "state": op.state, "resident": op.entry.name, "summary": summary}

    def shift(self, seconds: float) -> None:
        self._pace.shift(seconds)

    def speech_wait_s(self, session: Session, key: str) -> float:
        unanswered = SPEECH_GAP_S if f"speak:{key}" in session.busy else 0
        waits = (self._pace.left(what, session.now) for what in ("speak", ("speak", key)))
        return max(unanswered, *waits)

    def perform(
        self, session: Session, scene: Scene, deed: Deed, occasion: Occasion, id_: str | None = None
    ) -> Operation:
        """An errand, or doing nothing, gives an operation that is already closed."""
        bot, id_ = scene.bot, id_ or secrets.token_hex(12)
        reason = f"{deed.summary} ({occasion.reason})"
        entry = entry_of(session, bot.name, deed.act, State.SUCCEEDED, reason)
        entry = entry._replace(routine=occasion.routine, operation=id_)
        if deed.act in SPEECH:
            return self._speak(session, scene, deed, entry, occasion)
        if deed.act is not Act.NOTHING:
            entry = self._send_on_errand(session, scene, deed, entry)
        return Operation(id_, bot.key, {"kind": entry.kind}, entry, state=entry.state, open=False)

    def _speak(
        self, session: Session, scene: Scene, deed: Deed, entry: Entry, occasion: Occasion
    ) -> Operation:
        bot, now, listener = scene.bot, session.now, occasion.listener or deed.to
        if wait_s := self.speech_wait_s(session, bot.key):
            raise TooSoon(bot.name, wait_s)
        # The server checks nothing for us, and the roster may be a minute old.
        if not bot.is_in(session.game.by_guid([scene.player.guid]).get(scene.player.guid)):
            raise NotNow(f"{bot.name} is not online")
        self._pace.take("speak", now, ANY_SPEECH_GAP_S)
        self._pace.take(("speak", bot.key), now, SPEECH_GAP_S)
        if listener and deed.text and deed.act is not Act.EMOTE:
            reply = own_reply(listener, deed.text, now, openly=deed.act is not Act.WHISPER)
            with session.ledger.lock.transaction() as db:
                remember(db, [(bot.key, reply)])
        mode = "raid" if occasion.in_raid and deed.act is Act.PARTY else deed.act
        words = {"mode": mode, "text": deed.text} | ({"to": deed.to} if deed.to else {})
        return session.begin(
            f"speak:{bot.key}",
            entry._replace(kind="speak", state=State.PENDING, after=words),
            {"kind": "speak", "target": bot.target, **words},
            operation_id=entry.operation,
        )

    def _send_on_errand(self, session: Session, scene: Scene, deed: Deed, entry: Entry) -> Entry:
        """The planner makes the move, at its own pace and with its own check of ownership."""
        now, what = session.now, ("errand", scene.bot.key)
        if not self._pace.take(what, now, ERRAND_GAP_S):
            raise TooSoon(scene.bot.name, self._pace.left(what, now))
        slot = _errand(scene, deed)
        session.live.revise_duty(scene.player.guid, errand=slot, errand_until=now + ERRAND_S)
        session.outdated = True
        entry = entry._replace(kind="errand", after=slot._asdict())
        session.ledger.record(entry)
        return entry


def _errand(scene: Scene, deed: Deed) -> Slot:
    catalog = scene.desired.catalog
    if deed.zone is not None:
        in_city = catalog[catalog[deed.zone].parent or deed.zone].kind == "capital"
        return Slot(deed.activity or (Intent.TOWN if in_city else Intent.WANDER), deed.zone)
    activity = deed.activity or Intent.REST
    here = catalog.get(scene.desired.identities[scene.bot.key].zone or scene.player.zone)
    # These two need a settlement. Anything else is done where it stands.
    if activity in (Intent.TOWN, Intent.TAVERN) and here and is_safe(here, scene.bot.faction):
        return Slot(activity, here.id)
    return Slot(activity, STAY)


def _digest(*parts: str) -> str:
    return hashlib.sha256("\x1f".join(parts).encode()).hexdigest()[:32]
