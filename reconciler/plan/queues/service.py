"""One pass over the queues: who stays, who goes, who comes, and who is given back."""

from collections.abc import Iterator, Sequence

from reconciler.model.actions import Action
from reconciler.model.inventory import Bot, Inventory
from reconciler.model.queue_actions import CallUp, Discharge, Enlist, GiveBack
from reconciler.model.queues import A_DUNGEON, MADE_FOR_QUEUES, QueueReport, QueueView
from reconciler.model.realm import PoolId
from reconciler.model.server_build import ADD_MODULE, MODULE, UPGRADE_SCRIPT
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.claims import Claim, claim_on
from reconciler.plan.queues.battlegrounds import battle_demands
from reconciler.plan.queues.dungeons import dungeon_demands
from reconciler.plan.queues.muster import Muster, made_for_queues
from reconciler.plan.queues.vacancies import Demand, Release, Serving, names_of

NO_MODULE = f"no bot can be put in a queue without {MODULE}"
_AT_WORK = ("queued", "proposed", "inside")


def plan_queues(builder: PlanBuilder, inventory: Inventory) -> None:
    """It runs before the pools, and tells them through the builder whom to leave alone."""
    view, made = builder.census.live.queues, made_for_queues(builder, inventory)
    _say_what_is_lacking(builder, view)
    called = [key for key, kind in builder.in_flight.operations.items() if kind == CallUp.kind]
    if not (made or called or view.posts or view.dungeons or view.battles):
        return
    serving = _serving(builder, view)
    lent = {each.bot.key for each in serving if each.post.lent}.union(called)
    builder.apart |= lent | {bot.key for bot in made}
    for bot in made:
        if bot.misnamed:
            builder.erase_misnamed(bot)

    leaving = {k for k, kind in builder.in_flight.operations.items() if kind == Discharge.kind}
    at_work = [x for x in serving if x.post.state in _AT_WORK and x.bot.key not in leaving]
    demands = [
        *dungeon_demands(builder, view.dungeons, [x for x in at_work if not x.post.battleground]),
        *battle_demands(builder, view.battles, [x for x in at_work if x.post.battleground]),
    ]
    demands.sort(key=lambda demand: demand.since)
    muster = Muster(builder, inventory, view, made)
    _report(builder, list(_staff(muster, demands)))
    # Who makes way does so before anyone comes, or the game could match the wrong one.
    builder.urgent += [*_discharges(serving, demands), *muster.steps]
    builder.urgent += _given_back(builder, serving, made, muster)
    _tell_pools(builder, lent, muster)


def _say_what_is_lacking(builder: PlanBuilder, view: QueueView) -> None:
    wanted, live = builder.desired.realm.queues, builder.census.live
    if not (wanted.dungeon_finder or wanted.battlegrounds):
        return
    if live.operations is not None and Enlist.needs not in live.operations:
        builder.notes.append(f"this Lua script can't see or fill the queues; {UPGRADE_SCRIPT}")
    elif not view.fillable:
        builder.notes.append(f"{NO_MODULE}; {ADD_MODULE}")
        for each in view.unserved:
            name = A_DUNGEON if each.kind == "dungeon" else "a battleground"
            humans = names_of([each.human], live)
            _report(builder, [QueueReport(each.kind, name, humans, each.since, problem=NO_MODULE)])


def _report(builder: PlanBuilder, reports: Sequence[QueueReport]) -> None:
    wanted = builder.desired.realm.queues
    for report in reports:
        if report.humans and (wanted.dungeon_finder or wanted.battlegrounds or report.bots):
            builder.queues.append(report)
            builder.routine_notes.append(report.sentence(builder.now))


def _serving(builder: PlanBuilder, view: QueueView) -> list[Serving]:
    census, posts = builder.census, {post.guid: post for post in view.posts}
    return [
        Serving(census.owned[key], player.level, posts[player.guid])
        for key in sorted(census.keys_of(posts))
        if (player := census.online.get(key))
    ]


def _staff(muster: Muster, demands: Sequence[Demand]) -> Iterator[QueueReport]:
    """Everyone who fits is placed first, so that none is erased whom a later queue could use."""
    found = [[muster.find(vacancy) for vacancy in demand.vacancies] for demand in demands]
    for demand, bots in zip(demands, found, strict=True):
        coming, report = list[str](), demand.report
        for vacancy, existing in zip(demand.vacancies, bots, strict=True):
            if bot := existing or muster.make(vacancy):
                coming.append(bot.name)
            else:
                problem = muster.obstacle(vacancy) or report.problem
                report = report._replace(missing=report.missing + 1, problem=problem)
        kept = tuple(sorted(each.bot.name for each in demand.kept))
        yield report._replace(bots=kept, coming=tuple(coming))


def _discharges(serving: Sequence[Serving], demands: Sequence[Demand]) -> Iterator[Action]:
    kept = {each.bot.key for demand in demands for each in demand.kept}
    released = {each.bot.key: each for demand in demands for each in demand.released}
    for bot, _, post in serving:
        # One that left now would take the offer away from the humans.
        in_an_offer = post.state == "proposed" and not post.battleground
        if bot.key in kept or post.state == "idle" or in_an_offer:
            continue
        why = "it is stuck" if post.state == "stuck" else "no human needs it there any more"
        _, reason, unfit = released.get(bot.key) or Release(bot, why, post.state == "stuck")
        yield Discharge(bot.key, bot.name, bot.pool, reason, unfit)


def _given_back(
    builder: PlanBuilder, serving: Sequence[Serving], made: Sequence[Bot], muster: Muster
) -> Iterator[Action]:
    online, posted = builder.census.online, {each.bot.key for each in serving}
    idle = [each.bot for each in serving if each.post.lent and each.post.state == "idle"]
    # The script's memory of these is lost, or somebody else logged them in.
    idle += [bot for bot in made if bot.key in online and bot.key not in posted]
    for bot in idle:
        with_human = claim_on(online[bot.key]) in (Claim.PLAYER, Claim.HUMAN_GROUP)
        if bot.key not in muster.taken and not with_human:
            yield GiveBack(bot.key, bot.name, bot.pool, "it was logged in for a queue")


def _tell_pools(builder: PlanBuilder, lent: set[str], muster: Muster) -> None:
    census = builder.census
    lent = lent | {key for key in muster.taken if key not in census.online}
    builder.apart |= lent
    builder.engaged |= muster.taken.keys() - builder.apart
    members = (census.owned.get(key) for key in lent if not key.startswith(MADE_FOR_QUEUES))
    builder.lent.update(bot.pool for bot in members if bot and isinstance(bot.pool, PoolId))
