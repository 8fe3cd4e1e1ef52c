"""All that the page of one character shows."""

from bridge.dashboard.atlas import activity_of
from bridge.dashboard.picture import is_seen
from bridge.dashboard.places import place_name
from bridge.dashboard.roster import members
from bridge.whispers import Discretion
from reconciler.engine.report import explain
from reconciler.engine.state.observe import ActualState
from reconciler.model.day import blocks
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json, timestamp
from reconciler.model.plan import Plan
from reconciler.plan.desired import DesiredState
from reconciler.render.day import zone_name
from reconciler.render.profile import profile_json
from reconciler.residents.experience import OVERHEARD, REPLY, WHISPER
from reconciler.store.memories import recall, relationships_of
from reconciler.store.store import Store

_MEMORIES_SHOWN = 50
_SPEECH = (WHISPER, REPLY, *OVERHEARD)
_OPENLY = Discretion()


def describe(
    store: Store,
    actual: ActualState,
    desired: DesiredState,
    plan: Plan,
    name: str,
    discretion: Discretion = _OPENLY,
) -> Json:
    """Someone else's character has only `why`, and `member` and `now` while it is online."""
    why = explain.why(store, actual, desired, plan, name)
    if discretion.hides:
        why["last"] = []
    if not is_seen(actual):
        why["online"] = None
    member = next((each for each in members(actual, desired) if each.name == why["name"]), None)
    found = {"why": why, "member": member and member._asdict(), "now": _now(actual, desired, why)}
    if why["ours"]:
        found |= _inner_life(store, actual, desired, explain.our_bot(actual, name), discretion)
    return found


def _now(actual: ActualState, desired: DesiredState, why: Json) -> Json | None:
    player = next((x for x in actual.observed.live.players.values() if x.name == why["name"]), None)
    if player is None:
        return None
    duty = (actual.in_flight.duties or {}).get(player.guid)
    identity = desired.identities.get(player.name)
    return {
        "activity": activity_of(player, duty),
        "place": place_name(player.zone, desired.catalog),
        "declared": identity and identity.state,
    }


def _inner_life(
    store: Store, actual: ActualState, desired: DesiredState, bot: Bot, discretion: Discretion
) -> Json:
    profile = explain.profile_of(store, actual, desired, bot)
    day = explain.day_of(store, actual, desired, bot)
    written, clock = desired.written(bot), desired.local(actual.now)
    with store.reading() as db:
        memories = discretion.memories(recall(db, bot.key, _MEMORIES_SHOWN))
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
        "memories": [
            {**each._asdict(), "time": timestamp(each.time), "speech": each.kind in _SPEECH}
            for each in memories
        ],
        "whispers_hidden": discretion.hides,
        "relationships": [bond._asdict() for bond in bonds],
    }
