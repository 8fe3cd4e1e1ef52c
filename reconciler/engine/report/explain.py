"""Answers about one character or the zones, for commands and the dashboard. It writes nothing."""

from collections import Counter
from difflib import get_close_matches

from reconciler.engine.report.parties import party_of, with_party_hours
from reconciler.engine.report.queues import queue_of
from reconciler.engine.report.standing import closed_by_era, place_of
from reconciler.engine.report.ties import kept_in_the_world, ties_of
from reconciler.engine.state.observe import ActualState
from reconciler.model.catalog import ZONES
from reconciler.model.day import Day
from reconciler.model.dungeons import DUNGEONS
from reconciler.model.errors import RealmctlError
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json
from reconciler.model.names import canonical
from reconciler.model.plan import Plan
from reconciler.model.profile import Profile
from reconciler.model.world import BOT, Character, Player
from reconciler.plan.claims import CLAIMS, Claim, claim_on
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.profiles import load_profile
from reconciler.plan.routine.days import plan_day
from reconciler.render.journal import entry_json
from reconciler.store import reads, state
from reconciler.store.store import Store

_LAST_ENTRIES = 5


class UnknownCharacter(RealmctlError):
    pass


def our_bot(actual: ActualState, name: str) -> Bot:
    bots = {bot.name: bot for bot in actual.inventory.bots.values()}
    if bot := bots.get(canonical(name)):
        return bot
    close = get_close_matches(canonical(name), bots, n=1)
    hint = f"did you mean {close[0]}?" if close else f"`realmctl why {name}` says whose it is"
    raise UnknownCharacter(f"{name} is not one of realmctl's characters", hint)


def profile_of(store: Store, actual: ActualState, desired: DesiredState, bot: Bot) -> Profile:
    with store.reading() as db:
        text = reads.profiles(db, [bot.key]).get(bot.key)
    if text is None:
        raise UnknownCharacter(f"{bot.name} has just been deleted")
    level = _level(actual, bot)
    return load_profile(text, level=level, written=desired.written(bot), catalog=desired.catalog)[0]


def day_of(store: Store, actual: ActualState, desired: DesiredState, bot: Bot) -> Day:
    """Today's stored plan; for a bot that has not been online today, the one that it would get."""
    date = desired.local(actual.now).date().isoformat()
    with store.reading() as db:
        day = reads.days(db, bot.key).get(bot.key)
    if day and (day.date, day.basis) == (date, desired.day_basis):
        return with_party_hours(day, actual, desired, bot)
    profile = profile_of(store, actual, desired, bot)
    level = desired.intended_level(bot, _level(actual, bot))
    return Day(date, desired.day_basis, plan_day(profile, date, desired.catalog, level=level))


def why(store: Store, actual: ActualState, desired: DesiredState, plan: Plan, name: str) -> Json:
    name = canonical(name)
    bot = next((each for each in actual.inventory.bots.values() if each.name == name), None)
    row = next((c for c in actual.observed.roster.characters.values() if c.name == name), None)
    steps = [x for x in plan.actions if x.name == name]
    protected = name in desired.realm.protected or name in actual.observed.live.always_protected
    places, entries = {}, []
    if store.exists():
        with store.reading() as db:
            places = reads.state(db, state.APPLIED_PLACES).get(state.APPLIED_PLACES, {})
            entries = reads.journal(db, reads.JournalFilter(name), _LAST_ENTRIES)
    if not (bot or row or steps or entries or protected or name in desired.identities):
        our_bot(actual, name)
    player = actual.observed.live.players.get(row.guid) if row else None
    pool = bot.pool if bot else next((step.pool for step in steps), None)
    waits = (actual.status or {}).get("setbacks", {}).get(bot.key if bot else name)
    zone = (ZONES.get(at := (player or row).zone) or DUNGEONS.get(at)) if row else None
    claim = _claim(actual, player) if bot and player and bot.is_in(row) else None
    return {
        "name": name,
        "ours": bool(bot and (bot.is_in(row) or bot.guid is None)),
        "owner": _owner(bot, row, desired),
        "pool": pool,
        "online": player is not None,
        "level": (player or row).level if row else None,
        "zone": zone.name if zone else None,
        "claim": claim,
        "held_by": claim and CLAIMS[claim].holder,
        "party": party_of(actual, desired, bot) if bot else None,
        "queue": queue_of(actual, plan, name),
        "wanted_by": places.get(pool or name),
        "place": bot and place_of(actual, desired, plan, bot),
        **ties_of(actual, desired, name, pool, row),
        "protected": protected,
        "protected_by": places.get("protected:") if name in desired.realm.protected else None,
        "waits_for": [
            *_circumstances(actual, plan, player, bool(steps)),
            *kept_in_the_world(player if bot else None),
            *([waits] if waits else []),
            *(f"{step.kind}: {step.reason}" for step in steps),
            *_held(actual, name),
            *(f"{b.message}; {b.hint}" for b in plan.blocked if b.name == name),
        ],
        "last": [entry_json(entry) for entry in entries],
    }


def zones(actual: ActualState, desired: DesiredState, plan: Plan) -> list[Json]:
    """Every zone of the catalog: who is there, and what the director wants."""
    # Only the controller knows whom it has drawn and which moves have failed.
    standing = actual.status["zones"] if actual.status else [zone._asdict() for zone in plan.zones]
    demands = {each["zone"]: each for each in standing}
    players = actual.observed.live.players.values()
    bots = Counter(player.zone for player in players if player.flags & BOT)
    humans = Counter(player.zone for player in players if not player.flags & BOT)
    return [
        {
            "id": zone.id,
            "name": zone.name,
            "region": zone.region,
            "enabled": zone.enabled,
            "faction": zone.faction,
            "levels": zone.levels and str(zone.levels),
            "weight": zone.weight,
            "wanted": demands.get(zone.id, {}).get("wanted", 0),
            "bots": bots[zone.id],
            "humans": humans[zone.id],
            "reason": closed_by_era(desired, zone) or demands.get(zone.id, {}).get("reason", ""),
        }
        for zone in sorted(desired.catalog.values(), key=lambda zone: zone.name)
        if zone.parent is None or zone.id in desired.realm.zones
    ]


def _level(actual: ActualState, bot: Bot) -> int:
    row = actual.observed.roster.characters.get(bot.guid or 0)
    if row is None or not bot.is_in(row):
        return bot.blueprint.level
    return (actual.observed.live.players.get(row.guid) or row).level


def _claim(actual: ActualState, player: Player) -> Claim | None:
    """With no controller running, no bot is at its day or anywhere else for us."""
    claim = claim_on(player)
    if claim is not Claim.DAY:
        return claim
    return Claim(actual.status.get("claims", {}).get(player.name, claim)) if actual.status else None


def _owner(bot: Bot | None, row: Character | None, desired: DesiredState) -> str:
    if bot is None:
        return f"not realmctl's (guid {row.guid}, account {row.account})" if row else "no character"
    if bot.guid is None:
        return "realmctl's, and being made"
    if not bot.is_in(row):
        return "once realmctl's, but its row is gone or was changed, so it is left alone"
    how = "adopted" if bot.adopted else "made"
    if bot.pool:
        what = f"a bot of {bot.pool}"
    elif bot.retired:
        what = "a retired identity"
    else:
        what = "an identity" if bot.key in desired.identities else "an identity that left the file"
    return f"{what}, {how} by realmctl (guid {bot.guid}, account {bot.account})"


def _circumstances(
    actual: ActualState, plan: Plan, player: Player | None, has_steps: bool
) -> list[str]:
    found = {
        "`realmctl resume`: the realm is suspended": has_steps and actual.suspended,
        "`realmctl apply` or `realmctl serve`: none is running": has_steps and not actual.status,
        "the end of a stall: see `realmctl status`": plan.stall,
        "its human's group to end; until then it is left alone": player
        and claim_on(player) is Claim.HUMAN_GROUP,
    }
    return [text for text, holds in found.items() if holds]


def _held(actual: ActualState, name: str) -> list[str]:
    command = f"`realmctl approve {actual.inventory.held}`"
    if not actual.inventory.held:
        return []
    if actual.status is None:
        return [f"a change is held until {command}; `realmctl diff` shows whom it concerns"]
    return [f"{kind}: held until {command}" for n, kind in actual.status["held_steps"] if n == name]
