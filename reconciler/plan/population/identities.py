"""Named characters, from creation to retirement or deletion."""

from collections.abc import Mapping, Set
from typing import NamedTuple

from reconciler.model.actions import Change, Create, Delete, Login, Logout, Pause, Retire
from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import CLASSES, RACES
from reconciler.model.inventory import Bot
from reconciler.model.plan import Blocked
from reconciler.model.realm import Identity, Lifecycle
from reconciler.model.world import BOT, PAUSED, Player
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.claims import Claim, claim_on
from reconciler.plan.generate.rosters import identity_draws
from reconciler.plan.population import attendance
from reconciler.plan.population.guilds import founders
from reconciler.plan.population.leaving import must_stay
from reconciler.plan.settled import unless_settled

IN_THE_WORLD = attendance.IN_THE_WORLD
_ENDS = (Lifecycle.RETIRED, Lifecycle.DELETED)


class _Presence(NamedTuple):
    online: bool
    reason: str


_BY_STATE = {x: _Presence(x in IN_THE_WORLD, f"its state is {x}") for x in Lifecycle}


def plan_identities(
    builder: PlanBuilder, spared: Set[str], called: Mapping[str, str] | None = None
) -> None:
    """`called` says why some are wanted online now, whatever their schedules."""
    wanted = {**founders(builder), **(called or {})}
    inputs = (builder.carryover.revisions[None], builder.moment, spared, wanted)
    unless_settled(builder, plan_identities, inputs, lambda: _plan_each(builder, spared, wanted))


def _plan_each(builder: PlanBuilder, spared: Set[str], wanted: Mapping[str, str]) -> None:
    census = builder.census
    for name, identity in builder.desired.identities.items():
        state = identity.state
        if name in spared:
            continue
        presence = _presence(builder, name, identity, wanted.get(name))
        if bot := census.owned.get(name):
            _plan_existing(builder, bot, identity, presence)
        elif name in census.altered:
            message = "its character was renamed, moved or deleted by someone else"
            hint = f"undo that, or let it go with `realmctl release {name}`"
            builder.blocked.append(Blocked(name, message, hint))
        elif name in census.gone and census.gone[name].retired:
            builder.notes.append(f"{name} is retired, and its character is gone from the database")
        elif state not in _ENDS:
            _plan_new(builder, name, identity, presence)
    _plan_leavers(builder, spared)


def blueprint_of(name: str, identity: Identity, realm_seed: int) -> Blueprint:
    seed, gender, spec = identity_draws(name, identity, realm_seed)
    return Blueprint(
        name,
        identity.race,
        identity.class_,
        gender if identity.gender is None else int(identity.gender),
        identity.start_level,
        spec if identity.spec is None else identity.spec,
        seed,
        identity.recipe,
    )


def _presence(builder: PlanBuilder, name: str, identity: Identity, call: str | None) -> _Presence:
    windows = attendance.windows_of(builder.desired.realm, name, identity)
    if windows is None or identity.state not in IN_THE_WORLD:
        return _BY_STATE[identity.state]
    due = attendance.is_due(windows, builder.moment)
    if call and not due:
        return _Presence(True, call)
    return _Presence(due, attendance.hours_in_words(windows, builder.moment))


def _plan_new(builder: PlanBuilder, name: str, identity: Identity, presence: _Presence) -> None:
    census = builder.census
    if later := builder.desired.era.lacks(identity.race, identity.class_, identity.start_level):
        builder.notes.append(f"{name} waits for a later era: {later}")
        return
    if holder := census.holders.get(name.lower()):
        if holder.guid in census.guids:
            message, hint = "one of the pool bots has this name", "choose another name"
        else:
            message = "a character that isn't realmctl's has this name"
            hint = f"choose another name, or take that one over with `realmctl adopt {name}`"
        builder.blocked.append(Blocked(name, message, hint))
        return
    if name.lower() in census.roster.forbidden_names:
        builder.blocked.append(
            Blocked(name, "the server reserves this name", "choose another name")
        )
        return
    blueprint = blueprint_of(name, identity, builder.desired.realm.realm.seed)
    reason = "its character is gone from the database" if name in census.gone else "new identity"
    builder.actions.append(Create(name, name, None, reason, blueprint))
    if presence.online:
        _bring_online(builder, Bot(name, None, blueprint, 0, 0), None, identity, presence.reason, 0)


def _plan_existing(builder: PlanBuilder, bot: Bot, identity: Identity, presence: _Presence) -> None:
    name, player, state = bot.name, builder.census.online.get(bot.key), identity.state
    if bot.misnamed:
        builder.erase_misnamed(bot)
    elif player and claim_on(player) is Claim.PLAYER:
        builder.notes.append(f"a human is playing {name}, so it is left alone")
    elif bot.retired:
        if state is not Lifecycle.RETIRED:
            message = f"it is retired, which is final, so it can't be {state}"
            hint = f"set `state: retired`, or bring it back with `realmctl restore {name}`"
            builder.blocked.append(Blocked(name, message, hint))
        _log_out(builder, bot, player, "it is retired")
    elif state not in _ENDS:
        _plan_living(builder, bot, player, identity, presence)
    elif state is Lifecycle.DELETED and name in builder.protected:
        hint = "take it out of AzerothAI.ProtectedCharacter first"
        builder.blocked.append(Blocked(name, "a protected character can't be deleted", hint))
    elif state is Lifecycle.DELETED:
        if _log_out(builder, bot, player, "it is to be deleted"):
            builder.actions.append(Delete(bot.key, name, None, "its state is deleted"))
    elif _log_out(builder, bot, player, "it is to be retired"):
        builder.actions.append(Retire(bot.key, name, None, "its state is retired"))


def _plan_living(
    builder: PlanBuilder, bot: Bot, player: Player | None, identity: Identity, presence: _Presence
) -> None:
    row = builder.census.row(bot)
    if row.race != identity.race:
        _note_unconverted(builder, bot, "race", RACES[identity.race].name)
    if row.class_id != identity.class_:
        _note_unconverted(builder, bot, "class", CLASSES[identity.class_].name)
    if identity.gender is not None and row.gender != identity.gender:
        _note_unconverted(builder, bot, "gender", identity.gender.name)
    if later := builder.desired.too_early_for(bot, (player or row).level):
        builder.notes.append(f"{bot.name} waits for a later era: {later}")
        presence = _Presence(False, later)
    if presence.online:
        builder.keep_current(bot, player)
        _bring_online(builder, bot, player, identity, presence.reason, (player or row).guild)
    else:
        builder.keep_current(bot, None)
        _log_out(builder, bot, player, presence.reason)


def _note_unconverted(builder: PlanBuilder, bot: Bot, what: str, written: str) -> None:
    builder.notes.append(
        f"{bot.name}'s {what} is not {written.lower()} in the game, and is "
        "never converted: put the file back, or use a new name for a new character"
    )


def _bring_online(
    builder: PlanBuilder,
    bot: Bot,
    player: Player | None,
    identity: Identity,
    reason: str,
    in_guild: int,
) -> None:
    if player is None:
        builder.actions.append(Login(bot.key, bot.name, None, reason))
    paused = identity.state is Lifecycle.PAUSED
    # An edit clears `bot.paused`, so that a paused bot gets its new conduct too.
    if paused != bool(player and player.flags & PAUSED) or (paused and not bot.paused):
        if player and (why := must_stay(player)):
            builder.notes.append(f"{bot.name} {why}, so its new state waits")
        else:
            change, state = Change("paused", not paused, paused), _BY_STATE[identity.state].reason
            builder.actions.append(Pause(bot.key, bot.name, None, state, (change,), paused))
    if identity.guild:
        builder.join_guild(bot, identity.guild, in_guild)


def _log_out(builder: PlanBuilder, bot: Bot, player: Player | None, reason: str) -> bool:
    """False if it has to stay for now."""
    if not (player and player.flags & BOT):
        return True
    if why := must_stay(player):
        builder.notes.append(f"{bot.name} {why}, so its logout waits ({reason})")
    else:
        builder.actions.append(Logout(bot.key, bot.name, None, reason))
    return not why


def _plan_leavers(builder: PlanBuilder, spared: Set[str]) -> None:
    census = builder.census
    leavers = sorted(bot for bot in census.pools[None] if bot.key not in builder.desired.identities)
    if not leavers:
        return
    newcomers = [action.blueprint for action in builder.actions if isinstance(action, Create)]
    lookalikes = {(new.race, new.class_id): new for new in newcomers}
    for bot in leavers:
        player = census.online.get(bot.key)
        if bot.misnamed:
            builder.erase_misnamed(bot)
        elif bot.key not in spared:
            _log_out(builder, bot, player, "it left the realm file; its character is kept")
        twin = lookalikes.get((bot.blueprint.race, bot.blueprint.class_id))
        if not bot.retired and (twin := twin or (newcomers[0] if player and newcomers else None)):
            builder.notes.append(
                f"{bot.name} is not in the file and {twin.name} is new. A renamed key is a new "
                f"character: {bot.name} is kept, offline, and {twin.name} starts with nothing"
            )
