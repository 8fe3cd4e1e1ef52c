"""A plan in the making, and the steps that identities and pool bots have in common."""

from collections.abc import Set
from dataclasses import dataclass, field
from functools import cached_property

from reconciler.model.actions import Action, Change, Delete, JoinGuild, Outfit
from reconciler.model.in_flight import InFlight
from reconciler.model.inventory import Bot
from reconciler.model.plan import Blocked
from reconciler.model.server_build import UPGRADE_SCRIPT
from reconciler.model.world import BOT, Player
from reconciler.plan.census import Census
from reconciler.plan.claims import Claim, claim_on
from reconciler.plan.desired import DesiredState
from reconciler.plan.edits import redeclaration
from reconciler.plan.generate.naming import name_candidates


@dataclass
class PlanBuilder:
    desired: DesiredState
    census: Census
    in_flight: InFlight
    now: float
    actions: list[Action] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    blocked: list[Blocked] = field(default_factory=list)

    @cached_property
    def protected(self) -> Set[str]:
        return {*self.desired.realm.protected, *self.census.live.always_protected}

    @cached_property
    def _taken(self) -> set[str]:
        census = self.census
        promised = [bot.name for bot in census.reserved.values()]
        named = [*self.desired.identities, *self.protected, *promised]
        return {*census.holders, *census.roster.forbidden_names, *map(str.lower, named)}

    def claim_name(self, race: int, gender: int, seed: int) -> str:
        """The first free name of a seeded stream.

        Whichever of a plan's characters are made first, the others keep their names in the next
        plan: each name that they passed over is still taken.
        """
        name = next(n for n in name_candidates(race, gender, seed) if n.lower() not in self._taken)
        self._taken.add(name.lower())
        return name

    def erase_misnamed(self, bot: Bot) -> None:
        reason = "its name was taken as it was made, so it can never log in"
        self.actions.append(Delete(bot.key, bot.name, bot.pool, reason))

    def keep_current(self, bot: Bot, player: Player | None) -> None:
        """Takes in edits, and gives an online bot what it is owed."""
        declared = self.desired.declared(bot)
        if declared != bot.declared and (edit := self._edit(bot, declared)):
            self.actions.append(edit)
        elif bot.owed and player and player.flags & BOT:
            if claim_on(player) is Claim.HUMAN_GROUP:
                self.notes.append(f"{bot.name} is in a human's group, so its update waits")
                return
            change = Change("owed", ", ".join(sorted(bot.owed)), None)
            reason = "set-up that could only be done in the world"
            self.actions.append(Outfit(bot.key, bot.name, bot.pool, reason, (change,)))

    def _edit(self, bot: Bot, declared: str) -> Action | None:
        level = (self.census.online.get(bot.key) or self.census.row(bot)).level
        return redeclaration(self.desired, bot, declared, level)

    def join_guild(self, bot: Bot, guild: str, current: int) -> None:
        wanted = self.census.roster.guilds.get(guild.lower())
        if wanted is None:
            hint = "found it in the game first, or correct the name"
            self.blocked.append(Blocked(bot.name, f"there is no guild {guild!r}", hint))
        elif current not in (0, wanted) and self.census.live.script == 1:
            message = f"it is in another guild than {guild!r}, which this Lua script can't leave"
            hint = f"remove it from that guild, or {UPGRADE_SCRIPT}"
            self.blocked.append(Blocked(bot.name, message, hint))
        elif current != wanted:
            names = (name for name, id_ in self.census.roster.guilds.items() if id_ == current)
            change = Change("guild", next(names, None), guild)
            reason = "its guild is declared"
            self.actions.append(JoinGuild(bot.key, bot.name, bot.pool, reason, (change,), guild))
