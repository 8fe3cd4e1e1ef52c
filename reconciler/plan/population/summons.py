"""One team's summons or dismissal. Each member has one turn at it.

From there on the human's group holds a member, and when that ends its schedule does again.
"""

from collections.abc import Mapping, Sequence, Set

from reconciler.model.actions import Action, Create, Login, Logout, Outfit, Redeclare
from reconciler.model.inventory import Inventory
from reconciler.model.team_actions import AnswerCall, Dismiss, Summon
from reconciler.model.teams import Answers, TeamId
from reconciler.model.world import BOT, SUMMONED, WITH_HUMAN
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.claims import CLAIMS, HANDS_OFF, Claim, claim_on

_PARTY_SIZE = 5
_STAYS_OFFLINE = "it is to stay offline; see `realmctl why {}`"
_OTHERWISE_ENGAGED = HANDS_OFF - {Claim.HUMAN_GROUP, Claim.TEAM}


class Call:
    def __init__(self, builder: PlanBuilder, inventory: Inventory, team: str) -> None:
        self._builder, self._team = builder, team
        self.summons = inventory.summons[team]
        self._answered = inventory.answers.get(team, Answers()).to(self.summons)
        #: Why, by name.
        self.awaited: dict[str, str] = {}
        self.left_out: dict[str, str] = {}

    def wanted_online(self, keys: Sequence[str]) -> dict[str, str]:
        if self.summons.dismissed or not self._human_is_there:
            return {}
        reason = f"its team is summoned to {self.summons.to}"
        return {key: reason for key in keys if key not in self._answered}

    def plan(self, names: Mapping[str, str]) -> None:
        """For those names by key, once their other steps are planned."""
        steps = [step for step in self._builder.actions if step.key in names]
        leaving = {step.key for step in steps if isinstance(step, Logout)}
        if self.summons.dismissed:
            for key in [key for key in names if key not in leaving]:
                self._dismiss(key, names[key])
            return
        self._hurry(names)
        # It is dressed first, since nothing is changed of a bot in a human's group.
        unready = {step.key for step in steps if self._comes_first(step)}
        for place, (key, name) in enumerate(names.items()):
            if key not in self._answered and key in leaving:
                self.left_out[name] = _STAYS_OFFLINE.format(name)
            elif key not in self._answered:
                self._summon(key, name, place, len(names), unready)
            elif self._answered[key]:
                self.left_out[name] = self._answered[key]

    @property
    def _human_is_there(self) -> bool:
        human = self._builder.census.live.players.get(self.summons.guid)
        return bool(human and human.name == self.summons.to and not human.flags & BOT)

    def _summon(self, key: str, name: str, place: int, size: int, unready: Set[str]) -> None:
        builder, summons = self._builder, self.summons
        player = builder.census.online.get(key)
        if not self._human_is_there:
            self.left_out[name] = f"{summons.to} is offline"
        elif player and (claim := claim_on(player)) in _OTHERWISE_ENGAGED:
            self.left_out[name] = f"it is held by {CLAIMS[claim].holder}"
        elif key in unready:
            self._await(key, name, "it is being dressed" if player else "it is logging in")
        elif player:
            self._await(key, name, "it is on its way")
            pool, reason = TeamId.of(self._team), f"its team is summoned to {summons.to}"
            raid = size >= _PARTY_SIZE
            builder.actions.append(
                Summon(key, name, pool, reason, self._team, summons, place, raid)
            )
        else:
            self.left_out[name] = _STAYS_OFFLINE.format(name)

    def _hurry(self, names: Mapping[str, str]) -> None:
        """Their logins don't wait for the loader's pace."""
        actions, called = self._builder.actions, self.wanted_online(list(names))
        for place, step in enumerate(actions):
            if isinstance(step, Login) and step.key in called:
                actions[place] = AnswerCall(step.key, step.name, step.pool, step.reason)

    def _comes_first(self, step: Action) -> bool:
        if isinstance(step, Outfit):
            retry = self._builder.in_flight.backoff.get(step.step)
            return not (retry and retry.failures)
        return isinstance(step, Create | Login | Redeclare)

    def _dismiss(self, key: str, name: str) -> None:
        player = self._builder.census.online.get(key)
        going = self._builder.in_flight.operations.get(key) == Dismiss.kind
        if key in self._answered:
            if self._answered[key]:
                self.left_out[name] = self._answered[key]
        elif player and player.flags & BOT and (player.flags & (SUMMONED | WITH_HUMAN) or going):
            self._await(key, name, "it is leaving")
            pool, reason = TeamId.of(self._team), "its team is dismissed"
            self._builder.actions.append(Dismiss(key, name, pool, reason, self._team, self.summons))

    def _await(self, key: str, name: str, usual: str) -> None:
        retry = self._builder.in_flight.backoff.get(key)
        self.awaited[name] = retry.reason if retry else usual
