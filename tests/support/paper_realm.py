"""A realm on paper: each action simply has its effect. For testing the planner alone, and fast."""

import copy

from reconciler.model import actions as a
from reconciler.model.in_flight import InFlight
from reconciler.model.inventory import FIRST_LOGIN, Applied, Bot, Inventory, ordinal_of
from reconciler.model.pool_memory import PoolMemory
from reconciler.model.world import (
    BOT,
    PAUSED,
    WITH_HUMAN,
    Character,
    Live,
    Observed,
    Player,
    Roster,
)
from reconciler.plan.planner import plan
from tests.support.paper_guilds import GUILD_STEPS, do_guild_step

OUR_ACCOUNT, THEIR_ACCOUNT = 1, 2


class PaperRealm:
    def __init__(self):
        self.now, self.run = 1_800_000_000, 1
        self.bots, self.characters, self.players = {}, {}, {}
        self.ordinals, self.zones, self.guilds = {}, {}, {}
        self.pool_memory, self.game_events = PoolMemory(), frozenset()
        self.protected, self.approvals, self.applied = frozenset(), frozenset(), None

    def copy(self):
        other = copy.copy(self)
        for name in ("bots", "characters", "players", "ordinals", "zones"):
            setattr(other, name, dict(getattr(self, name)))
        return other

    def plan(self, desired):
        observed = Observed(
            Roster(self.characters, guilds=self.guilds, run=self.run),
            Live(self.players, self.protected, game_events=self.game_events),
        )
        inventory = Inventory(
            self.bots,
            ordinals=self.ordinals,
            applied=self.applied,
            zones=self.zones,
            approvals=self.approvals,
            pool_memory=self.pool_memory,
        )
        return plan(desired, observed, inventory, InFlight(), self.now)

    def approve(self, id_):
        self.approvals |= {id_}

    def converge(self, desired):
        for _ in range(3):
            self.carry_out(desired, self.plan(desired))

    def strangers(self):
        ours = {bot.guid for bot in self.bots.values() if bot.is_in(self.characters.get(bot.guid))}
        return {row.name for row in self.characters.values() if row.guid not in ours}

    def played_by_humans(self):
        """Those of ours, for which only edits to the store may be planned."""
        humans = {player.name for player in self.players.values() if not player.flags & BOT}
        return {bot.name for bot in self.bots.values() if bot.pool is None} & humans

    def suffer(self, what, which, names):
        """Something that the game, a GM or a human does behind realmctl's back."""
        rows = sorted(self.characters.values())
        row = rows[which % len(rows)] if rows else None
        name = names[which % len(names)]
        if what == "restart":
            self.players, self.run, self.now = {}, self.run + 1, self.now + 2 * 86_400
        elif what == "human" and all(each.name != name for each in rows):
            self._add_row(THEIR_ACCOUNT, name, 1, 1, 0, 10)
        elif row and what in ("erase", "reuse", "rename"):
            self.players.pop(row.guid, None)
            del self.characters[row.guid]
            if what == "reuse":
                self.characters[row.guid] = row._replace(account=THEIR_ACCOUNT, created=0)
            elif what == "rename":
                self.characters[row.guid] = row._replace(name=f"{row.name[:10]}xy")
        elif row and what == "play":
            self._log_in(row, 0)
        elif row and what == "group":
            self._log_in(row, BOT | WITH_HUMAN)

    def carry_out(self, desired, plan):
        for action in (*plan.routine, *plan.actions):
            self._do(desired, action, self.bots.get(action.key))
        self.pool_memory = plan.pool_memory or self.pool_memory
        if not (plan.hold or plan.stall):
            self.applied = Applied(desired.digest, desired.realm_json)

    def _do(self, desired, action, bot):
        match action:
            case _ if isinstance(action, GUILD_STEPS):
                do_guild_step(self, action, bot)
            case a.Create():
                self._create(desired, action)
            case a.Login():
                assert bot.guid not in self.players
                self._log_in(self.characters[bot.guid], BOT)
            case a.Logout():
                assert self.players.pop(bot.guid).flags & BOT
            case a.Delete():
                assert bot.guid not in self.players
                del self.characters[bot.guid], self.bots[bot.key]
            case a.Forget():
                del self.bots[bot.key]
            case a.Retire():
                self.bots[bot.key] = bot._replace(retired=True)
            case a.Redeclare():
                self.bots[bot.key] = bot._replace(
                    blueprint=action.blueprint,
                    declared=desired.declared(bot),
                    owed=bot.owed | action.owed,
                )
            case a.Outfit():
                assert self.players[bot.guid].flags & BOT
                self.bots[bot.key] = bot._replace(owed=frozenset())
            case a.Pause():
                player = self.players[bot.guid]
                flags = player.flags & ~PAUSED | PAUSED * action.paused
                self.players[bot.guid] = player._replace(flags=flags)
                self.bots[bot.key] = bot._replace(paused=action.paused)
            case a.Protect():
                self.protected = frozenset(action.names)
            case a.EditZone():
                self.zones[str(action.zone)] = action.edit
            case _:
                raise AssertionError(action)

    def _create(self, desired, action):
        made = action.blueprint
        assert all(row.name != made.name for row in self.characters.values())
        row = self._add_row(OUR_ACCOUNT, *made[:5])
        replaces = getattr(action, "replaces", None)
        bot = Bot(action.key, action.pool, made, row.account, row.created, row.guid)
        self.bots[bot.key] = bot._replace(
            declared=desired.declared(bot), owed=FIRST_LOGIN, run=self.run, replaces=replaces
        )
        if action.pool:
            assert ordinal_of(bot.key) > self.ordinals.get(action.pool, 0)
            self.ordinals[action.pool] = ordinal_of(bot.key)

    def _add_row(self, account, name, race, class_id, gender, level):
        self.now += 1
        guid = max(self.characters, default=0) + 1
        row = Character(guid, account, name, race, class_id, gender, level, 12, False, self.now)
        self.characters[guid] = row
        return row

    def _log_in(self, row, flags):
        self.players[row.guid] = Player(*row[:3], row.level, 0, 12, flags, row.guild)
