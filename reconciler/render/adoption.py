"""The previews of `adopt` and `release`, and what follows from each."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from reconciler.model.catalog import CLASSES, RACES
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json
from reconciler.model.plan import Plan
from reconciler.model.realm.values import MAX_TARGET
from reconciler.model.teams import TeamId
from reconciler.model.world import Character
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.adoption import Adoption, RandomBotManager, identity_entry
from reconciler.render.table import printable, table

#: Said wherever realmctl advises, or finds, that the random bots are switched off.
EMPTY_QUEUES = (
    "with the random bots off, the battleground and Dungeon Finder queues stay empty unless the "
    "realm file's `queues` is on and mod-realmctl is built in"
)

_ROWS_SHOWN = 20
_NAMES_SHOWN = 5
#: What the file can ask of a character that only an edit applies.
_APPLIED_BY_AN_EDIT = ("level", "spec", "gear", "professions", "mounts", "companions")

Rows = Mapping[int, Character]


def some(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return printable(", ".join(names[:_NAMES_SHOWN])) + f" and {more} more" * (more > 0)


def counted(bots: Sequence[Bot]) -> str:
    return f"{len(bots)} character{'s' * (len(bots) != 1)}"


def bot_json(bot: Bot) -> Json:
    made = bot.blueprint
    kind = {"race": RACES[made.race].name, "class": CLASSES[made.class_id].name}
    return {**bot.target, "pool": bot.pool, "level": made.level, **kind}


def bots_text(verb: str, bots: Sequence[Bot], *, everything: bool) -> str:
    shown = bots if everything else bots[:_ROWS_SHOWN]
    rows = [
        (
            f"  {printable(x['name'])}",
            f"level {x['level']}",
            x["race"],
            x["class"],
            _home(x["pool"]),
        )
        for x in map(bot_json, shown)
    ]
    homes = Counter(_home(bot.pool) for bot in bots)
    counts = ", ".join(f"{count} × {home}" for home, count in sorted(homes.items()))
    more = [f"  and {len(bots) - len(shown)} more; --all lists them"] * (len(bots) > len(shown))
    return "\n".join([f"To {verb}: {counts}", table(rows), *more])


def adoption_notes(
    adoption: Adoption, manager: RandomBotManager, desired: DesiredState, rows: Rows
) -> Iterator[str]:
    bots = adoption.bots
    if adoption.already_ours:
        yield f"Ours already: {some([bot.name for bot in adoption.already_ours])}."
    for account in adoption.used_by_humans:
        signs = "; ".join(account.human_signs)
        yield f"warning: a person seems to use the account {printable(account.name)}: {signs}."
    if any(bot.pool and bot.pool.temporary for bot in bots):
        yield (
            "warning: rotation may ERASE a temporary bot for good, from the worldserver's next "
            "start on. Use --pool persistent to keep them."
        )
    if any(manager.has_prefix(adoption.accounts[bot.account]) for bot in bots):
        yield (
            f"warning: keep {manager.erasing_key} at 0. It erases every account that "
            f"starts with {manager.prefix}, adopted characters included."
        )
        yield f"warning: {EMPTY_QUEUES}."
    unwritten = []
    for bot in bots:
        written = desired.written(bot)
        if written and (fields := [f for f in _APPLIED_BY_AN_EDIT if getattr(written, f)]):
            yield f"{bot.name} stays as it is: its {', '.join(fields)} will apply when next edited."
        elif not (written or bot.pool):
            unwritten.append(f"  {identity_entry(rows[bot.guid or 0])}")
    if unwritten:
        head = "Add this to the realm file; an identity that isn't in it is kept offline:"
        yield "\n".join([head, "identities:", *unwritten])


def release_notes(bots: Sequence[Bot], desired: DesiredState, rows: Rows) -> Iterator[str]:
    yield "No character is changed. Their profiles, memories and relationships are dropped."
    present = {bot: row for bot in bots if bot.is_in(row := rows.get(bot.guid or 0)) and row}
    if online := [bot.name for bot, row in present.items() if row.online]:
        yield (
            f"Online now, and left in the world until the worldserver restarts: {some(online)}. "
            "To have them logged out, apply `state: offline` or drain their pool first."
        )
    for pool in sorted({bot.pool for bot in bots if bot.pool}):
        if isinstance(pool, TeamId):
            yield f"{pool} keeps its `fill`: lower it, or new members take their places."
        elif target := desired.pools[pool].target:
            yield f"{pool} keeps its target of {target}: lower it, or new bots fill the gap."
    written = [bot for bot in bots if bot.pool is None and bot.key in desired.identities]
    if names := [bot.name for bot in written if bot in present]:
        yield f"Remove {some(names)} from the realm file, or the entry will be blocked."
    if names := [bot.name for bot in written if bot not in present]:
        yield f"Remove {some(names)} from the realm file, or it makes a new character of that name."


def target_advice(bots: Sequence[Bot], plan: Plan) -> Iterator[str]:
    for pool in sorted({bot.pool for bot in bots if bot.pool}):
        target, online, saved = plan.pools[pool]
        yield (
            f"{pool} has {saved} saved and {online} online, and its target is {target}. A target "
            f"of {online} plans nothing; {min(saved, MAX_TARGET)} has them play; more makes new "
            "characters."
        )


def next_plan_text(plan: Plan) -> str:
    if plan.converged:
        return "The next plan is empty."
    kinds = Counter(action.kind for action in plan.actions)
    parts = [f"{count} {kind}" for kind, count in kinds.items()]
    parts += [f"{len(plan.blocked)} blocked"] * bool(plan.blocked)
    return f"The next plan: {', '.join(parts) or 'it waits for you'}. See `realmctl diff`."


def _home(pool: str | None) -> str:
    return pool or "identity"
