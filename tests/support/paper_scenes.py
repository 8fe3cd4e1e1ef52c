"""A realm on paper with humans in it, and shorthand for looking at its bots."""

from datetime import UTC, datetime

from reconciler.model.world import BOT
from tests.support.paper_realm import THEIR_ACCOUNT, PaperRealm
from tests.support.rig import desired_state

SWAPPING = "loader: {surplus: drain}\nguards: {max_logout_percent: 100}\n"


def utc(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


class Scene(PaperRealm):
    """Its clock starts on Friday 2027-01-15, at 08:00 UTC."""

    def apply(self, text=None):
        self.desired = desired_state(text) if text else self.desired
        self.converge(self.desired)
        assert self.diff().converged
        return self

    def diff(self, text=None):
        return self.plan(desired_state(text) if text else self.desired)

    def play(self, name, level):
        known = (row for row in self.characters.values() if row.name == name)
        row = next(known, None) or self._add_row(THEIR_ACCOUNT, name, 1, 1, 0, level)
        self.characters[row.guid] = row = row._replace(level=level)
        self._log_in(row, 0)

    def quit(self, name):
        self.players = {guid: each for guid, each in self.players.items() if each.name != name}

    def wait(self, seconds):
        """With a pass before it and after."""
        self.apply()
        self.now += seconds
        self.apply()

    def change(self, bot, **fields):
        """Of its player."""
        self.players[bot.guid] = self.players[bot.guid]._replace(**fields)

    @property
    def online(self):
        ours = (bot for bot in self.bots.values() if bot.guid in self.players)
        return [bot for bot in ours if self.players[bot.guid].flags & BOT]

    @property
    def levels(self):
        return sorted(self.players[bot.guid].level for bot in self.online)

    def near(self, level, within=3):
        return sum(abs(each - level) <= within for each in self.levels)


def kinds(plan):
    return [action.kind for action in plan.actions]
