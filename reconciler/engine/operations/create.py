"""Makes a character from a one-line dump. Its row is the only proof."""

from collections.abc import Sequence
from dataclasses import dataclass

from reconciler.engine.operations.base import (
    Declined,
    Handler,
    Send,
    Subjects,
    Timing,
    Verdict,
)
from reconciler.engine.operations.batch import Batch
from reconciler.engine.operations.evidence import judge_queued
from reconciler.engine.state.ledger import Ledger
from reconciler.engine.state.reservations import Reservations
from reconciler.engine.state.seating import Seating
from reconciler.game.dump import UnexpectedTable
from reconciler.model.actions import (
    Create,
    Rotate,
)
from reconciler.model.catalog import CLASSES, RACES
from reconciler.model.day import Intent
from reconciler.model.inventory import FIRST_LOGIN, Bot, ordinal_of
from reconciler.model.journal import Json, Operation, State
from reconciler.model.profile import Profile
from reconciler.plan.generate.looks import looks
from reconciler.plan.generate.places import birthplaces
from reconciler.plan.generate.profiles import make_profile
from reconciler.store import state

_FEATURES = ("skin", "face", "hairStyle", "hairColor", "facialStyle")


@dataclass
class CreateHandler(Handler[Create]):
    handles = Create
    subjects = Subjects.ANYTHING
    offered_again = True

    ledger: Ledger
    reservations: Reservations
    seating: Seating

    def start(self, action: Create, batch: Batch) -> Send | Declined:
        blueprint, desired = action.blueprint, batch.desired
        if not self.reservations.name_is_free(blueprint.name):
            return Declined()
        reserved = self.reservations.reserve(RACES[blueprint.race].faction, batch.now)
        bot = Bot(
            action.key,
            action.pool,
            blueprint,
            reserved.account,
            reserved.created.unix,
            owed=FIRST_LOGIN,
            run=self.reservations.run,
            replaces=action.replaces if isinstance(action, Rotate) else None,
        )
        profile = make_profile(blueprint, desired.written(bot), desired.catalog, desired.era)
        try:
            values = self._columns(bot, profile, batch)
            dump = self.reservations.dump_format.line(values, reserved.created)
        except UnexpectedTable as error:
            return Declined(State.FAILED, error.message)
        self._record(bot._replace(declared=desired.declared(bot)), profile)
        after = {
            "name": bot.name,
            "race": RACES[blueprint.race].name,
            "class": CLASSES[blueprint.class_id].name,
            "level": blueprint.level,
            "account": reserved.account_name,
        }
        message = {"account": reserved.account_name, "name": bot.name, "dump": dump}
        return Send(message, {"name": action.name} if bot.replaces else None, after)

    def look(self, operations: Sequence[Operation]) -> bool:
        return self.reservations.bind(self.ledger.bots[op.key] for op in operations)

    def judge(self, op: Operation, timing: Timing) -> Verdict | None:
        bot = self.ledger.bots[op.key]
        if bot.guid is None:
            return judge_queued(op, timing)
        if bot.misnamed:
            return Verdict(State.FAILED, f"the name was taken, so the server made {bot.name}")
        return Verdict(State.SUCCEEDED)

    def note_failure(self, op: Operation) -> None:
        if op.answer and op.answer.get("code") == "forbidden":
            self.reservations.refused_names.add(op.message["name"].lower())

    def _columns(self, bot: Bot, profile: Profile, batch: Batch) -> Json:
        blueprint = bot.blueprint
        zone, points = birthplaces(profile, batch.desired.catalog)
        at = self.seating.promise(bot.key, points, Intent.TOWN, blueprint.seed)
        return {
            "account": bot.account,
            "name": blueprint.name,
            "race": blueprint.race,
            "class": blueprint.class_id,
            "gender": blueprint.gender,
            "level": blueprint.level,
            **dict(zip(_FEATURES, looks(blueprint), strict=True)),
            "map": at.seat.point.map,
            "zone": zone,
            "position_x": at.x,
            "position_y": at.y,
            "position_z": at.z,
            "orientation": at.stand[2],
        }

    def _record(self, bot: Bot, profile: Profile) -> None:
        ledger = self.ledger
        ledger.put_bot(bot)
        ledger.put_day(bot.key, None)
        ledger.changes.profiles[bot.key] = profile.to_json()
        # Bots that are made for queues are numbered apart from their pool's.
        series = bot.key.partition("#")[0]
        if bot.pool and ordinal_of(bot.key) > ledger.inventory.ordinals.get(series, 0):
            ordinals = {**ledger.inventory.ordinals, series: ordinal_of(bot.key)}
            ledger.revise(ordinals=ordinals)
            ledger.set_state(state.ORDINALS, ordinals)
