"""The actions that start in one turn, so that their rows and profiles each take one query."""

from collections.abc import Sequence
from functools import cached_property

from reconciler.engine.state.ledger import Ledger
from reconciler.engine.state.live import LiveView
from reconciler.game.rows import Game
from reconciler.model.actions import Action
from reconciler.model.in_flight import Duty
from reconciler.model.profile import Profile
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.profiles import load_profile
from reconciler.plan.routine.orders import Orders


class Batch:
    def __init__(
        self,
        actions: Sequence[Action],
        desired: DesiredState,
        now: float,
        game: Game,
        ledger: Ledger,
        live: LiveView,
    ) -> None:
        self.desired, self.now, self.bots = desired.at(now), now, ledger.bots
        self._ledger, self._live = ledger, live
        self._keys = [key for action in actions for key in action.subjects]
        guids = {self.bots[key].guid for key in self._keys if key in self.bots}
        #: By guid, and fresh: the plan may be seconds old, and the server checks nothing for us.
        self.rows = game.by_guid([guid for guid in guids if guid is not None])

    def profile(self, key: str) -> Profile:
        """One of an older version is upgraded in the store, which can fix another level."""
        bot, desired = self.bots[key], self.desired
        known = self._live.players.get(bot.guid or 0) or self.rows[bot.guid or 0]
        profile, upgraded = load_profile(
            self._profile_texts[key],
            level=known.level,
            written=desired.written(bot),
            catalog=desired.catalog,
        )
        if upgraded:
            self._ledger.put_profile(bot, profile)
            self._profile_texts[key] = profile.to_json()
        return profile

    def orders(self, key: str) -> Orders:
        profile = self.profile(key)
        bot, live = self.bots[key], self._live
        player = live.players[bot.guid or 0]
        duty = live.duties.get(player.guid, Duty())
        return Orders(self.desired, bot, player, duty, profile, self.now)

    @cached_property
    def _profile_texts(self) -> dict[str, str]:
        return self._ledger.profile_texts(self._keys)
