"""The bots of a pool that its shape or the era has no place for, and how the diff names them."""

from collections.abc import Iterable, Sequence

from reconciler.model.eras import LATEST
from reconciler.model.inventory import Bot
from reconciler.model.pool_memory import PoolMemory
from reconciler.model.realm import PoolId
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.bench import Mould, level_now

_NAMED = 10


class Misfits:
    def __init__(
        self, desired: DesiredState, census: Census, pool: PoolId, memory: PoolMemory
    ) -> None:
        self._desired, self._census, self._benched = desired, census, memory.benched
        self._mould = Mould(desired, pool)
        #: False for nearly every realm, whose passes then cost no more for this.
        self.possible = bool(memory.benched) or desired.era is not LATEST

    def of_later_era(self, bot: Bot) -> str | None:
        return self._desired.too_early_for(bot, level_now(self._census, bot))

    def why(self, bot: Bot) -> str | None:
        if later := self.of_later_era(bot):
            return f"it is of a later era: {later}"
        if bot.key not in self._benched:
            return None
        if objection := self._mould.objection(bot):
            return f"its pool's shape has changed, and has no place for {objection}"
        return "its pool's shape has changed, and has enough of its kind"

    def barred(self, bot: Bot) -> bool:
        """It doesn't fit at all, and is not just one too many of its kind."""
        benched = bot.key in self._benched
        return bool(self.of_later_era(bot) or (benched and self._mould.objection(bot)))


def named(bots: Iterable[Bot]) -> str:
    names = sorted(bot.name for bot in bots)
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more


def counted(bots: Sequence[Bot], kind: str) -> str:
    return f"{len(bots)} {kind} bot{'s' * (len(bots) != 1)}"
