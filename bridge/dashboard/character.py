"""All that the page of one character shows."""

from bridge.dashboard.roster import members
from reconciler.engine.report import explain
from reconciler.engine.state.observe import ActualState
from reconciler.model.day import blocks
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json, timestamp
from reconciler.model.plan import Plan
from reconciler.plan.desired import DesiredState
from reconciler.render.day import zone_name
from reconciler.render.profile import profile_json
from reconciler.store.memories import recall, relationships_of
from reconciler.store.store import Store

_MEMORIES_SHOWN = 50


def describe(
    store: Store, actual: ActualState, desired: DesiredState, plan: Plan, name: str
) -> Json:
    """Someone else's character has only `why`, and `member` while it is online."""
    why = explain.why(store, actual, desired, plan, name)
    member = next((each for each in members(actual) if each.name == why["name"]), None)
    found = {"why": why, "member": member._asdict() if member else None}
    if why["ours"]:
        found |= _inner_life(store, actual, desired, explain.our_bot(actual, name))
    return found


def _inner_life(store: Store, actual: ActualState, desired: DesiredState, bot: Bot) -> Json:
    profile = explain.profile_of(store, actual, desired, bot)
    day = explain.day_of(store, actual, desired, bot)
    written, clock = desired.written(bot), desired.local(actual.now)
    with store.reading() as db:
        memories = recall(db, bot.key, _MEMORIES_SHOWN)
        given = written.relationships if written else None
        bonds = relationships_of(db, bot.key, given, actual.now)
    return {
        "profile": profile_json(profile, desired.catalog),
        "day": {
            "date": day.date,
            "minute": clock.hour * 60 + clock.minute,
            "timezone": desired.realm.realm.timezone,
            "blocks": [
                {**block._asdict(), "zone": zone_name(block.zone, desired.catalog)}
                for block in blocks(day)
            ],
        },
        "memories": [{**each._asdict(), "time": timestamp(each.time)} for each in memories],
        "relationships": [bond._asdict() for bond in bonds],
    }
