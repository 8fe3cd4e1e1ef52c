"""Named characters, from creation to retirement or deletion."""

from collections.abc import Set

from reconciler.model.actions import Change, Create, Delete, Login, Logout, Pause, Retire
from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import CLASSES, RACES, Gender
from reconciler.model.inventory import Bot
from reconciler.model.plan import Blocked
from reconciler.model.realm import Identity, Lifecycle
from reconciler.model.world import BOT, PAUSED, Player
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.claims import Claim, claim_on
from reconciler.plan.generate.dice import Dice, derive

IN_THE_WORLD = (Lifecycle.ONLINE, Lifecycle.PAUSED)
_ENDS = (Lifecycle.RETIRED, Lifecycle.DELETED)
_GENDERS = tuple(Gender)


def plan_identities(builder: PlanBuilder, spared: Set[str]) -> None:
    census = builder.census
    for name, identity in builder.desired.identities.items():
        state = identity.state
        if name in spared:
            continue
        if bot := census.owned.get(name):
            _plan_existing(builder, bot, identity, state)
        elif name in census.altered:
            message = "its character was renamed, moved or deleted by someone else"
            hint = f"undo that, or let it go with `realmctl release {name}`"
            builder.blocked.append(Blocked(name, message, hint))
        elif name in census.gone and census.gone[name].retired:
            builder.notes.append(f"{name} is retired, and its character is gone from the database")
        elif state not in _ENDS:
            _plan_new(builder, name, identity, state)
    _plan_leavers(builder, spared)


def blueprint_of(name: str, identity: Identity, realm_seed: int) -> Blueprint:
    seed = derive(realm_seed, "identity", name)
    dice = Dice(seed)
    gender, spec = dice.below(2), dice.below(len(CLASSES[identity.class_].specs))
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


def _plan_new(builder: PlanBuilder, name: str, identity: Identity, state: Lifecycle) -> None:
    census = builder.census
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
    if state in IN_THE_WORLD:
        _bring_online(builder, Bot(name, None, blueprint, 0, 0), None, state, identity.guild, 0)


def _plan_existing(builder: PlanBuilder, bot: Bot, identity: Identity, state: Lifecycle) -> None:
    name, player = bot.name, builder.census.online.get(bot.key)
    if bot.misnamed:
        builder.erase_misnamed(bot)
    elif player and claim_on(player) is Claim.PLAYER:
        builder.notes.append(f"a human is playing {name}, so it is left alone")
    elif bot.retired:
        if state is not Lifecycle.RETIRED:
            message = f"it is retired, which is final, so it can't be {state}"
            builder.blocked.append(
                Blocked(name, message, "set `state: retired`, or remove the entry")
            )
        _log_out(builder, bot, player, "it is retired")
    elif state not in _ENDS:
        _plan_living(builder, bot, player, identity, state)
    elif state is Lifecycle.DELETED and name in builder.protected:
        hint = "take it out of AzerothAI.ProtectedCharacter first"
        builder.blocked.append(Blocked(name, "a protected character can't be deleted", hint))
    elif state is Lifecycle.DELETED:
        _log_out(builder, bot, player, "it is to be deleted")
        builder.actions.append(Delete(bot.key, name, None, "its state is deleted"))
    else:
        _log_out(builder, bot, player, "it is to be retired")
        builder.actions.append(Retire(bot.key, name, None, "its state is retired"))


def _plan_living(
    builder: PlanBuilder, bot: Bot, player: Player | None, identity: Identity, state: Lifecycle
) -> None:
    row = builder.census.row(bot)
    for what, actual, written, names in (
        ("race", row.race, identity.race, RACES),
        ("class", row.class_id, identity.class_, CLASSES),
        ("gender", row.gender, identity.gender, _GENDERS),
    ):
        if written is not None and actual != written:
            builder.notes.append(
                f"{bot.name}'s {what} is not {names[written].name.lower()} in the game, and is "
                "never converted: put the file back, or use a new name for a new character"
            )
    if state is Lifecycle.OFFLINE:
        builder.keep_current(bot, None)
        _log_out(builder, bot, player, "its state is offline")
    else:
        builder.keep_current(bot, player)
        _bring_online(builder, bot, player, state, identity.guild, (player or row).guild)


def _bring_online(
    builder: PlanBuilder,
    bot: Bot,
    player: Player | None,
    state: Lifecycle,
    guild: str | None,
    in_guild: int,
) -> None:
    if player is None:
        builder.actions.append(Login(bot.key, bot.name, None, f"its state is {state}"))
    paused = state is Lifecycle.PAUSED
    if paused != bool(player and player.flags & PAUSED):
        if player and claim_on(player) is Claim.HUMAN_GROUP:
            builder.notes.append(f"{bot.name} is in a human's group, so its new state waits")
        else:
            change = Change("paused", not paused, paused)
            reason = f"its state is {state}"
            builder.actions.append(Pause(bot.key, bot.name, None, reason, (change,), paused))
    if guild:
        builder.join_guild(bot, guild, in_guild)


def _log_out(builder: PlanBuilder, bot: Bot, player: Player | None, reason: str) -> None:
    if player and player.flags & BOT:
        builder.actions.append(Logout(bot.key, bot.name, None, reason))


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
