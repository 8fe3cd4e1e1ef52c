"""Takes every bot out of the world for `uninstall`, and erases those that are to go."""

from collections.abc import Sequence, Set
from itertools import islice
from typing import NamedTuple

from reconciler.engine.loop.courier import Courier
from reconciler.engine.loop.session import Session
from reconciler.engine.state.observe import ActualState
from reconciler.engine.state.safekeeping import NoBackup
from reconciler.game.accounts import account_name
from reconciler.model.backup import BackUp, Loss
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json, State
from reconciler.model.world import BOT, Character
from reconciler.plan.census import Census
from reconciler.plan.safety.backups import is_kept

KIND = "uninstall"

_AT_ONCE = 32
#: Each logout is a save, and each erase many queries on the world thread.
_GAP_MS = 50
_TRIES = 3


class Parting(NamedTuple):
    """What becomes of the characters that are still ours."""

    erased: list[Bot]
    #: They stay in the game, as they are.
    kept: list[Bot]
    online: int


def parting(actual: ActualState, protected: Set[str], *, erase: bool) -> Parting:
    census, live = Census(actual.inventory.bots.values(), actual.observed, ()), actual.observed.live
    spared = {*protected, *live.protected, *live.always_protected}
    bots = sorted(census.owned.values(), key=lambda bot: bot.name)
    going = {bot.key for bot in bots if erase and not (bot.adopted or bot.name in spared)}
    return Parting(
        [bot for bot in bots if bot.key in going],
        [bot for bot in bots if bot.key not in going],
        len(census.online),
    )


class Departure:
    """A participant of an engine that plans nothing. The records stay, to go with the store."""

    def __init__(self, agreed: Parting, actor: str) -> None:
        self._actor = actor
        self._doomed = {bot.key for bot in agreed.erased}
        self._bots = {bot.key: bot for bot in (*agreed.kept, *agreed.erased)}
        self._accounts: list[str] | None = None
        self._couriers: dict[str, Courier] = {}
        self._session: Session | None = None
        self.erased: list[str] = []
        self.deleted_accounts: list[str] = []
        #: Why, by the name of a character or an account.
        self.failures: dict[str, str] = {}

    @property
    def left(self) -> int:
        return len(self._bots) + (1 if self._accounts is None else len(self._accounts))

    def turn(self, session: Session, events: Sequence[Json]) -> None:
        if session is not self._session:
            self._session, self._couriers = session, {}
        if not session.seeing:
            return
        if self._bots:
            bots = list(islice(self._bots.values(), _AT_ONCE))
            rows = session.game.by_guid([bot.guid or 0 for bot in bots])
            for bot in bots:
                if self._see_off(session, bot, rows.get(bot.guid or 0)):
                    del self._bots[bot.key]
                    self._couriers.pop(bot.name, None)
        elif self._accounts is None:
            self._accounts = list(session.roster.marked_accounts) if self._doomed else []
        else:
            done = {each for each in self._accounts[:_AT_ONCE] if self._close(session, each)}
            self._accounts = [each for each in self._accounts if each not in done]

    def _courier(self, session: Session, name: str) -> Courier:
        if name not in self._couriers:
            self._couriers[name] = Courier(session, KIND, self._actor, name)
        return self._couriers[name]

    def _see_off(self, session: Session, bot: Bot, row: Character | None) -> bool:
        """True once there is no more to do for it."""
        courier, doomed = self._courier(session, bot.name), bot.key in self._doomed
        player = session.live.players.get(bot.guid or 0)
        if courier.waiting:
            return False
        if row is None or not bot.is_in(row):
            if doomed:
                self.erased.append(bot.name)
                session.ledger.record(courier.entry(State.SUCCEEDED, "it is erased"))
            return True
        if player and not player.flags & BOT:
            return self._fail(bot.name, "a human is playing it") if doomed else True
        if not (player or doomed):
            return True
        if courier.gave_up(_TRIES):
            return self._fail(bot.name, courier.why_not)
        if player:
            courier.log_out(bot, spare_grouped=False, gap_ms=_GAP_MS)
        elif not row.online:
            hello = session.live.hello
            backed_up = is_kept(bot) and hello and BackUp.needs in (hello.ops or ())
            try:
                courier.erase(bot, Loss.ERASED if backed_up else None, gap_ms=_GAP_MS)
            except NoBackup as error:
                return self._fail(bot.name, error.one_line)
        return False

    def _close(self, session: Session, name: str) -> bool:
        """Deleting an account erases what is on it, so only an empty one goes."""
        game, courier = session.game, self._courier(session, name)
        account = session.roster.marked_accounts.get(name)
        if courier.waiting:
            return False
        if account is None or account_name(game.auth, account) != name:
            self.deleted_accounts.append(name)
            return True
        if name not in session.ledger.accounts or game.on_accounts([account]):
            return True
        if courier.gave_up(_TRIES):
            return self._fail(name, courier.why_not)
        message = {"kind": "command", "command": f"account delete {name}", "gap_ms": _GAP_MS}
        courier.ask("delete the empty account", message)
        return False

    def _fail(self, name: str, why: str) -> bool:
        self.failures[name] = why
        return True
