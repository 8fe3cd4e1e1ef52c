"""Answers about one character or the zones, for commands and the dashboard. It writes nothing."""

from collections import Counter
from difflib import get_close_matches

from reconciler.engine.observe import Sight
from reconciler.model.catalog import ZONES
from reconciler.model.day import Day
from reconciler.model.errors import RealmctlError
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json
from reconciler.model.names import canonical
from reconciler.model.plan import Plan
from reconciler.model.profile import Profile
from reconciler.model.world import BOT, WITH_HUMAN, Character, Player
from reconciler.plan.days import plan_day
from reconciler.plan.profiles import load_profile
from reconciler.plan.wishes import Wishes
from reconciler.render.journal import entry_json
from reconciler.store import reads, state
from reconciler.store.store import Store

_LAST_ENTRIES = 5


class UnknownCharacter(RealmctlError):
    pass


def our_bot(sight: Sight, name: str) -> Bot:
    bots = {bot.name: bot for bot in sight.inventory.bots.values()}
    if bot := bots.get(canonical(name)):
        return bot
    close = get_close_matches(canonical(name), bots, n=1)
    hint = f"did you mean {close[0]}?" if close else f"`realmctl why {name}` says whose it is"
    raise UnknownCharacter(f"{name} is not one of realmctl's characters", hint)


def profile_of(store: Store, sight: Sight, wishes: Wishes, bot: Bot) -> Profile:
    with store.reading() as db:
        text = reads.profiles(db, [bot.key]).get(bot.key)
    if text is None:
        raise UnknownCharacter(f"{bot.name} has just been deleted")
    level = _level(sight, bot)
    return load_profile(text, level=level, written=wishes.written(bot), catalog=wishes.catalog)[0]


def day_of(store: Store, sight: Sight, wishes: Wishes, bot: Bot) -> Day:
    """Today's stored plan; for a bot that has not been online today, the one that it would get."""
    date = wishes.local(sight.now).date().isoformat()
    with store.reading() as db:
        day = reads.days(db, bot.key).get(bot.key)
    if day and (day.date, day.basis) == (date, wishes.day_basis):
        return day
    profile = profile_of(store, sight, wishes, bot)
    level = wishes.intended_level(bot, _level(sight, bot))
    return Day(date, wishes.day_basis, plan_day(profile, date, wishes.catalog, level=level))


def why(store: Store, sight: Sight, wishes: Wishes, plan: Plan, name: str) -> Json:
    name = canonical(name)
    bot = next((each for each in sight.inventory.bots.values() if each.name == name), None)
    row = next((c for c in sight.observed.roster.characters.values() if c.name == name), None)
    steps = [x for x in plan.actions if x.name == name]
    protected = name in wishes.realm.protected or name in sight.observed.live.always_protected
    places, entries = {}, []
    if store.exists():
        with store.reading() as db:
            places = reads.state(db, state.APPLIED_PLACES).get(state.APPLIED_PLACES, {})
            entries = reads.journal(db, reads.JournalFilter(name), _LAST_ENTRIES)
    if not (bot or row or steps or entries or protected or name in wishes.identities):
        our_bot(sight, name)
    player = sight.observed.live.players.get(row.guid) if row else None
    pool = bot.pool if bot else next((step.pool for step in steps), None)
    waits = (sight.status or {}).get("setbacks", {}).get(bot.key if bot else name)
    zone = ZONES.get((player or row).zone) if row else None
    return {
        "name": name,
        "ours": bool(bot and (bot.is_in(row) or bot.guid is None)),
        "owner": _owner(bot, row, wishes),
        "pool": pool,
        "online": player is not None,
        "level": (player or row).level if row else None,
        "zone": zone.name if zone else None,
        "wanted_by": places.get(pool or name),
        "protected": protected,
        "protected_by": places.get("protected:") if name in wishes.realm.protected else None,
        "waits_for": [
            *_circumstances(sight, plan, player, bool(steps)),
            *([waits] if waits else []),
            *(f"{step.kind}: {step.reason}" for step in steps),
            *_held(sight, name),
            *(f"{b.message}; {b.hint}" for b in plan.blocked if b.name == name),
        ],
        "last": [entry_json(entry) for entry in entries],
    }


def zones(sight: Sight, wishes: Wishes, plan: Plan) -> list[Json]:
    """Every zone of the catalog: who is there, and what the director wants."""
    # Only the controller knows whom it has drawn and which moves have failed.
    standing = sight.status["zones"] if sight.status else [zone._asdict() for zone in plan.zones]
    demands = {each["zone"]: each for each in standing}
    players = sight.observed.live.players.values()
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
            "reason": demands.get(zone.id, {}).get("reason", ""),
        }
        for zone in sorted(wishes.catalog.values(), key=lambda zone: zone.name)
        if zone.parent is None or zone.id in wishes.realm.zones
    ]


def _level(sight: Sight, bot: Bot) -> int:
    row = sight.observed.roster.characters.get(bot.guid or 0)
    if row is None or not bot.is_in(row):
        return bot.blueprint.level
    return (sight.observed.live.players.get(row.guid) or row).level


def _owner(bot: Bot | None, row: Character | None, wishes: Wishes) -> str:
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
        what = "an identity" if bot.key in wishes.identities else "an identity that left the file"
    return f"{what}, {how} by realmctl (guid {bot.guid}, account {bot.account})"


def _circumstances(sight: Sight, plan: Plan, player: Player | None, has_steps: bool) -> list[str]:
    found = {
        "`realmctl resume`: the realm is suspended": has_steps and sight.suspended,
        "`realmctl apply` or `realmctl serve`: none is running": has_steps and not sight.status,
        "the end of a stall: see `realmctl status`": plan.stall,
        "its human's group to end; until then it is left alone": player
        and player.flags & (BOT | WITH_HUMAN) == BOT | WITH_HUMAN,
    }
    return [text for text, holds in found.items() if holds]


def _held(sight: Sight, name: str) -> list[str]:
    command = f"`realmctl approve {sight.inventory.held}`"
    if not sight.inventory.held:
        return []
    if sight.status is None:
        return [f"a change is held until {command}; `realmctl diff` shows whom it concerns"]
    return [f"{kind}: held until {command}" for n, kind in sight.status["held_steps"] if n == name]
