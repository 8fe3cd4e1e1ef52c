"""Turns a plan's actions into journalled operations, or into changes of the store alone.

The plan may be seconds old and the server checks nothing for us, so ownership is read again here.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from reconciler.engine.loop import bookkeeping
from reconciler.engine.loop.creation import reserve
from reconciler.engine.loop.session import Session
from reconciler.game.dump import UnexpectedTable
from reconciler.model import actions as a
from reconciler.model.day import Day, Intent
from reconciler.model.in_flight import Duty
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json
from reconciler.model.profile import Profile
from reconciler.model.world import BOT, Character, Player
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.builds import build_for, conduct_for
from reconciler.plan.generate.dice import derive
from reconciler.plan.generate.places import landing_points
from reconciler.plan.generate.profiles import load_profile
from reconciler.plan.routine.days import plan_day
from reconciler.plan.safety.holding import while_held

_ABOUT_NO_ROW = (a.Create, a.Protect, a.Subscribe, a.EditZone, a.Resurrect, a.Forget, a.Acknowledge)


class Dispatch:
    """One batch of actions, so that rows and profiles are each read with one query."""

    def __init__(
        self, session: Session, desired: DesiredState, actions: Sequence[a.Action], gap_ms: int
    ) -> None:
        self._session = session
        inventory = session.ledger.inventory
        self._desired = while_held(desired, inventory.applied) if inventory.held else desired
        self._actions = actions
        self._gap_ms = gap_ms

    def run(self) -> None:
        session = self._session
        bots = session.ledger.bots
        guids = {bots[x.key].guid for x in self._actions if x.key in bots}
        rows = session.game.by_guid([guid for guid in guids if guid is not None])
        for action in self._actions:
            if isinstance(action, _ABOUT_NO_ROW):
                started = self._start(action)
            else:
                started = self._start_if_ours(action, bots.get(action.key), rows)
            if not started:
                session.queue.abandon(action.key)
                session.outdated = True
            elif action.key not in session.busy:
                session.queue.advance(action.key)

    @cached_property
    def _profile_texts(self) -> dict[str, str]:
        return self._session.ledger.profile_texts([action.key for action in self._actions])

    def _start(self, action: a.Action) -> bool:
        session = self._session
        match action:
            case a.Create():
                return self._create(action)
            case a.Protect():
                self._send(action, {"kind": "protect", "names": action.names})
            case a.Subscribe():
                self._send(action, {"kind": "hooks", "hooks": action.hooks})
            case a.Resurrect():
                message = {"kind": "resurrect", "name": action.name}
                self._send(action, message, {"dead": True}, {"dead": False})
            case a.EditZone():
                bookkeeping.edit_zone(session, action)
            case a.Forget():
                bookkeeping.forget(session, action)
            case a.Acknowledge():
                bookkeeping.acknowledge(session, action)
        return True

    def _start_if_ours(self, action: a.Action, bot: Bot | None, rows: dict[int, Character]) -> bool:
        session = self._session
        if bot is None or bot.guid is None:
            return False
        row = rows.get(bot.guid)
        if row is None or not bot.is_in(row):
            # The next plan reports it.
            session.characters.pop(bot.guid, None)
            session.characters.update({row.guid: row} if row else {})
            return False
        player = session.live.players.get(bot.guid)
        if isinstance(action, a.Redeclare):
            bookkeeping.redeclare(session, self._desired, action, bot, self._profile(bot))
            return True
        if player is None:
            return self._start_offline(action, bot, row)
        return bool(player.flags & BOT) and self._start_online(action, bot, player)

    def _start_offline(self, action: a.Action, bot: Bot, row: Character) -> bool:
        match action:
            case a.Login():
                self._send(action, _message("login", bot), {"online": False}, {"online": True})
            case a.Retire():
                bookkeeping.retire(self._session, action, bot)
            case a.Delete():
                return self._erase(action, bot, row)
            case _:
                return False
        return True

    def _start_online(self, action: a.Action, bot: Bot, player: Player) -> bool:
        match action:
            case a.Logout():
                # A drain spares a bot that has joined a human's group since the plan was made.
                message = _message("logout", bot, spare_grouped=bot.pool is not None)
                self._send(action, message, {"online": True}, {"online": False})
            case a.Outfit():
                self._outfit(action, bot, player)
            case a.JoinGuild():
                self._send(action, _message("guild", bot, guild=action.guild))
            case a.Pause():
                intent = "paused" if action.paused else Intent.REST
                conduct = self._conduct(bot, intent, player, player.zone)
                self._send(action, _message("direct", bot, conduct=conduct))
            case a.NoteLevel():
                profile = replace(self._profile(bot), level=action.level)
                bookkeeping.keep_profile(self._session, bot, profile)
            case a.PlanDay():
                self._plan_day(action, bot, player)
            case a.Direct():
                self._direct(action, bot, player)
            case a.Maintain():
                self._maintain(action, bot, player)
            case _:
                return False
        return True

    def _create(self, action: a.Create) -> bool:
        try:
            reserved = reserve(self._session, self._desired, action)
        except UnexpectedTable as error:
            self._session.backoff.failed(action.key, error.message, self._session.now)
            return False
        if reserved:
            message, after = reserved
            before = {"name": action.name} if isinstance(action, a.Rotate) else None
            self._send(action, message, before, after)
        return reserved is not None

    def _erase(self, action: a.Delete, bot: Bot, row: Character) -> bool:
        session = self._session
        if row.online:
            # The logout's save is still queued. Confirm it before the erase.
            session.backoff.deferred(bot.key, "its logout is not saved yet", session.now)
            return False
        if bot.pool and not bot.misnamed and not self._known_only_to_bots(row):
            session.read_roster()
            return False
        before = {"guid": row.guid, "account": row.account, "level": row.level}
        self._send(action, _message("erase", bot), before, None)
        return True

    def _known_only_to_bots(self, row: Character) -> bool:
        ledger = self._session.ledger
        return all(
            any(ledger.bots[key].is_in(other) for key in ledger.keys_on.get(other.account, ()))
            for other in self._session.game.acquaintances(row)
        )

    def _outfit(self, action: a.Outfit, bot: Bot, player: Player) -> None:
        build = self._build(bot, player)
        message = _message("outfit", bot, build=build, apply=sorted(bot.owed - {"skills"}))
        self._send(action, message, context={"owed": sorted(bot.owed)})

    def _maintain(self, action: a.Maintain, bot: Bot, player: Player) -> None:
        message = _message("outfit", bot, build=self._build(bot, player), apply=["repair"])
        self._send(action, message, routine=True)

    def _build(self, bot: Bot, player: Player) -> Json:
        profile, desired = self._profile(bot), self._desired
        # From the ledger again, since upgrading the profile may have fixed another level.
        level = desired.intended_level(self._session.ledger.bots[bot.key], player.level)
        build = build_for(profile, level=level, fixed_level=desired.holds_level(bot))
        if not desired.knows_spec(bot):
            del build["spec"], build["tab"]
        return build

    def _plan_day(self, action: a.PlanDay, bot: Bot, player: Player) -> None:
        profile = self._profile(bot)
        level = self._desired.intended_level(self._session.ledger.bots[bot.key], player.level)
        avoid = self._session.live.duties.get(player.guid, Duty()).avoid
        slots = plan_day(profile, action.date, self._desired.catalog, level=level, avoid=avoid)
        self._session.ledger.put_day(bot.key, Day(action.date, action.basis, slots))
        self._session.outdated = True

    def _direct(self, action: a.Direct, bot: Bot, player: Player) -> None:
        intent, zone_id = action.slot
        message = _message("direct", bot)
        if action.teleport:
            message |= self._landing(action, bot, player)
        message["conduct"] = self._conduct(bot, intent, player, zone_id or player.zone)
        context = {"zone": zone_id, "drawn": action.drawn, "stopgap": action.stopgap}
        after = {"intent": intent, "zone": zone_id}
        self._send(action, message, {"zone": player.zone}, after, context, routine=True)

    def _landing(self, action: a.Direct, bot: Bot, player: Player) -> Json:
        intent, zone_id = action.slot
        zone, spawns = self._desired.catalog[zone_id], self._session.game.spawns
        camps = spawns.camps.get(zone_id, ()) if spawns else ()
        points = landing_points(zone, bot.faction, intent, player.level, camps)
        at = self._session.seating.promise(bot.key, points, intent, self._seed(bot))
        return {
            "point": [at.seat.point.map, at.x, at.y, at.z],
            "stand": list(at.stand),
            "in_sight": action.in_sight,
        }

    def _conduct(self, bot: Bot, intent: str, player: Player, zone_id: int) -> Json:
        profile, zone = self._profile(bot), self._desired.catalog.get(zone_id)
        map_id, seed = zone.map if zone else player.map, self._seed(bot)
        conduct = conduct_for(
            profile, intent, level=player.level, map_id=map_id, seed=seed, zone=zone
        )
        if self._desired.supplies(bot):
            spec = {"spec": profile.spec} if self._desired.knows_spec(bot) else {}
            conduct["upkeep"] = {"quality": profile.gear_quality, **spec}
        return conduct

    def _seed(self, bot: Bot) -> int:
        """Another for each move, so that a second try goes to another point."""
        return derive(bot.blueprint.seed, int(self._session.now))

    def _profile(self, bot: Bot) -> Profile:
        session, desired = self._session, self._desired
        known = session.live.players.get(bot.guid or 0) or session.characters[bot.guid or 0]
        profile, upgraded = load_profile(
            self._profile_texts[bot.key],
            level=known.level,
            written=desired.written(bot),
            catalog=desired.catalog,
        )
        if upgraded:
            bookkeeping.keep_profile(session, bot, profile)
            self._profile_texts[bot.key] = profile.to_json()
        return profile

    def _send(
        self,
        action: a.Action,
        message: Json,
        before: Json | None = None,
        after: Json | None = None,
        context: Json | None = None,
        *,
        routine: bool = False,
    ) -> None:
        if action.paced:
            message["gap_ms"] = self._gap_ms
        if isinstance(action, a.Update):
            before, after = action.before, action.after
        entry = self._session.entry_for(action, before, after)._replace(routine=routine)
        self._session.begin(action.key, entry, message, context)


def _message(kind: str, bot: Bot, **fields: object) -> Json:
    return {"kind": kind, "target": bot.target, **fields}
