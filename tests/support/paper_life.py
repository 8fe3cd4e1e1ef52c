"""A realm on paper in the engine's own tables. Bots live their days, and things befall them."""

from dataclasses import replace
from random import Random

from reconciler.engine.state.observe import ActualState
from reconciler.model import actions as a
from reconciler.model import world as w
from reconciler.model.catalog import Faction
from reconciler.model.day import Day, Intent, Slot
from reconciler.model.dungeons import DUNGEONS
from reconciler.model.in_flight import Duty, InFlight, Retry
from reconciler.model.inventory import Inventory
from reconciler.model.parties import ForgetParty, FormParty, LeaveParty
from reconciler.model.queues import Choice, DungeonCall, Post, QueueView
from reconciler.model.team_actions import AnswerCall
from reconciler.model.teams import Summons
from reconciler.model.tracked import Tracked
from tests.support.paper_guilds import enrol
from tests.support.paper_realm import THEIR_ACCOUNT, PaperRealm

DUSKWOOD, WETLANDS, WESTFALL, STORMWIND, WARSONG_MAP = 10, 11, 40, 1519, 489
ZONES = (DUSKWOOD, WETLANDS, WESTFALL, STORMWIND)
HUMANS = ("Zaku", "Mirelle")
FLAGS = (w.DEAD, w.IN_INSTANCE, w.IN_PARTY, w.WITH_HUMAN, w.PAUSED, w.SERVING, w.SUMMONED, w.BOT)


class PaperLife(PaperRealm):
    def __init__(self, seed):
        super().__init__()
        self.dice = Random(seed)
        self.bots, self.characters, self.players = Tracked(), Tracked(), Tracked()
        self.days, self.duties = Tracked(), Tracked()
        self.parties, self.operations, self.backoff = {}, {}, {}
        self.visits, self.summons = {}, {}
        self.queues, self.friendships, self.always_protected = QueueView(), (), frozenset()
        for name in HUMANS:
            self._add_row(THEIR_ACCOUNT, name, 1, 1, 0, 30)

    def actual(self, copy=Tracked.snapshot):
        roster = w.Roster(
            copy(self.characters), guilds=self.guilds, friendships=self.friendships, run=self.run
        )
        live = w.Live(
            copy(self.players),
            self.protected,
            self.always_protected,
            visits=dict(self.visits),
            game_events=self.game_events,
            queues=self.queues,
        )
        inventory = Inventory(
            copy(self.bots),
            ordinals=dict(self.ordinals),
            days=copy(self.days),
            applied=self.applied,
            zones=dict(self.zones),
            approvals=self.approvals,
            pool_memory=self.pool_memory,
            parties=dict(self.parties),
            summons=self.summons,
        )
        in_flight = InFlight(dict(self.operations), dict(self.backoff), copy(self.duties))
        return ActualState("live", w.Observed(roster, live), inventory, in_flight, self.now)

    def live_on(self, desired, plan):
        """Most plans are carried out, and of some only a part."""
        self.operations = {}
        if self.dice.random() < 0.15:
            some = [step for step in plan.routine if self.dice.random() < 0.5]
            plan = replace(plan, actions=(), routine=some)
        self.carry_out(desired, plan)
        if plan.hold or plan.stall:
            self.approve(plan.stall.id if plan.stall else plan.id)
        self.now += self.dice.choice((0.25, 1, 5, 5, 20, 60, 200))
        for _ in range(self.dice.choice((0, 1, 1, 2))):
            self._befall(self.dice.choice(sorted(self.bots.values())))

    def _befall(self, bot):
        dice, guid = self.dice, bot.guid
        player, row = self.players.get(guid), self.characters.get(guid)
        match dice.choice(_HAPPENINGS):
            case "walks" if player:
                self.revise(guid, zone=dice.choice(ZONES))
            case "fights in a battleground" if player:
                self.revise(guid, map=0 if player.map else WARSONG_MAP)
            case "levels" if player:
                self.revise(guid, level=player.level + 1)
            case "is flagged" if player:
                self.revise(guid, flags=player.flags ^ dice.choice(FLAGS))
            case "all are let be":
                for each in list(self.players.values()):
                    if each.name not in HUMANS:
                        self.revise(each.guid, flags=each.flags & w.IN_PARTY | w.BOT)
            case "drops out":
                self.players.pop(guid, None)
                self.duties.pop(guid, None)
            case "is logged in by a GM" if row and not player:
                self._log_in(row, w.BOT)
            case "chooses an errand" if player:
                errand = Slot(Intent.TOWN, STORMWIND)
                self.revise_duty(guid, errand=errand, errand_until=self.now + dice.randint(5, 300))
            case "fails to move" if player:
                self.revise_duty(guid, doing=None, retry_at=self.now + 30)
            case "loses its day":
                self.days.pop(bot.key, None)
            case "is owed":
                self.bots[bot.key] = bot._replace(owed=frozenset({"gear"}))
            case "is saved" if row:
                self.characters[guid] = row._replace(level=dice.choice((row.level + 1, 70)))
            case "is renamed" if row and dice.random() < 0.2:
                self.characters[guid] = row._replace(name=f"{row.name[:10]}xy")
            case "is expelled" if row:
                enrol(self, guid, None, 0)
            case "is befriended":
                self.friendships = ((1, guid),)
            case "is protected":
                self.always_protected = frozenset({bot.name})
            case "is under way":
                self.operations[bot.key] = dice.choice(("login", "logout", "move", "maintain"))
            case "backs off":
                self.backoff = {bot.key: Retry(self.now + 60, 1, "it failed")}
            case "is lent" if player:
                posts = () if self.queues.posts else (Post(guid, "inside", self.now, lent=True),)
                self.queues = replace(self.queues, posts=posts)
            case "a human queues":
                wish = (Choice(6, 20, 40),)
                call = DungeonCall((1,), Faction.ALLIANCE, "queued", "", (1,), (2,), wish, self.now)
                self.queues = QueueView(dungeons=() if self.queues.dungeons else (call,))
            case "a human comes or goes":
                self.come_or_go(self.characters[dice.randint(1, len(HUMANS))])
            case "a team is summoned":
                self.summons = {} if self.summons else {"raid": Summons(self.now, HUMANS[0], 1)}
            case "the clock is set back" if dice.random() < 0.3:
                self.now -= 200
            case "the worldserver has restarted" if dice.random() < 0.3:
                self.run += 1

    def come_or_go(self, row):
        if self.players.pop(row.guid, None) is None:
            self._log_in(row._replace(level=self.dice.choice((25, 35))), 0)
            self.revise(row.guid, zone=(zone := self.dice.choice(ZONES)))
            self.visits[zone] = w.Visit(self.now, row.guid, row.level)

    def _do(self, desired, action, bot):
        match action:
            case _ if action.urgent and not isinstance(action, AnswerCall):
                pass
            case a.PlanDay():
                slots = tuple(self._slot() for _ in range(24))
                self.days[bot.key] = Day(action.date, action.basis, slots)
            case a.Direct():
                drawn_at = self.duties.get(bot.guid, Duty()).drawn_at or self.now
                drawn_at = drawn_at if action.drawn else None
                self.revise_duty(bot.guid, doing=action.slot, drawn_at=drawn_at)
                self.revise(bot.guid, zone=action.slot.zone)
                if action.slot.zone in DUNGEONS:
                    self.revise(bot.guid, map=DUNGEONS[action.slot.zone].map)
            case a.Maintain():
                self.revise_duty(bot.guid, checked_at=self.now)
            case a.NoteLevel():
                self.bots[bot.key] = bot._replace(
                    blueprint=bot.blueprint._replace(level=action.level)
                )
            case a.Resurrect():
                dead = next(each for each in self.players.values() if each.name == action.name)
                self.revise(dead.guid, flags=dead.flags & ~w.DEAD)
            case FormParty():
                self.parties[action.party.id] = action.party
                # As in the game, a member may not show in it at once.
                for key in action.subjects[: self.dice.choice((2, 5, 5))]:
                    player = self.players[self.bots[key].guid]
                    self.revise(player.guid, flags=player.flags | w.IN_PARTY)
            case LeaveParty():
                self.revise(bot.guid, flags=self.players[bot.guid].flags & ~w.IN_PARTY)
                if party := self.parties.pop(action.party, None):
                    rest = tuple(each for each in party.members if each.key != bot.key)
                    self.parties |= {party.id: party._replace(members=rest)} if rest else {}
            case ForgetParty():
                self.parties.pop(action.party, None)
            case a.Login() | a.Logout() if isinstance(action, a.Login) == (
                bot.guid in self.players
            ):
                pass
            case a.Logout():
                del self.players[bot.guid]
                self.duties.pop(bot.guid, None)
            case a.Outfit():
                self.bots[bot.key] = bot._replace(owed=frozenset())
            case _ if action.kind not in ("summon", "dismiss"):
                super()._do(desired, action, bot)

    def _slot(self):
        if self.dice.random() < 0.03:
            return Slot(Intent.DUNGEON, next(iter(DUNGEONS)))
        return Slot(self.dice.choice((Intent.GRIND, Intent.REST)), self.dice.choice(ZONES[:2]))

    def revise(self, guid, **fields):
        self.players[guid] = self.players[guid]._replace(**fields)

    def revise_duty(self, guid, **fields):
        self.duties[guid] = self.duties.get(guid, Duty())._replace(**fields)


_HAPPENINGS = (
    *("walks", "levels", "is flagged", "drops out", "chooses an errand", "is under way") * 2,
    *("fights in a battleground", "all are let be", "is logged in by a GM", "fails to move"),
    *("loses its day", "is owed", "is saved", "is renamed", "is expelled", "is befriended"),
    *("is protected", "backs off", "is lent", "a human queues", "a human comes or goes"),
    *("a team is summoned", "the clock is set back", "the worldserver has restarted"),
)
