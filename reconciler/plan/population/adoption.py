"""Which existing characters may become ours, and the records that change nothing about them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import CLASSES, RACES, Gender
from reconciler.model.inventory import Bot, pool_key
from reconciler.model.profile import Profile
from reconciler.model.realm import Identity, Lifecycle, PoolId, Recipe
from reconciler.model.world import Character
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.dice import Dice, derive
from reconciler.plan.generate.profiles import make_profile

#: After a restart with these, Playerbots has let go of its random bots. Advice passes them through
#: `PlayerbotsSettings.keyed`, which gives each the prefix that the server reads.
RANDOM_BOTS_OFF = (
    ("AiPlayerbot.RandomBotAutologin", "0"),
    ("AiPlayerbot.MinRandomBots", "0"),
    ("AiPlayerbot.MaxRandomBots", "0"),
)
_ADD_CLASS_OFF = (("AiPlayerbot.AddClassAccountPoolSize", "0"),)
#: The values of `playerbots_account_type.account_type`, beside 0 for a spare account.
_RANDOM, _ADD_CLASS = 1, 2


class GameAccount(NamedTuple):
    id: int
    name: str
    #: Why a person seems to use it.
    human_signs: tuple[str, ...] = ()


class Obstacle(NamedTuple):
    """Its fix is either a hint, or the server's settings to change."""

    reason: str
    hint: str = ""
    settings: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class RandomBotManager:
    """What Playerbots has a claim on."""

    chosen: Set[int]
    account_types: Mapping[int, int]
    prefix: str
    #: It runs now, or will at the next start, and then takes spare accounts as it needs them.
    is_on: bool
    #: The setting that erases every account with the prefix, as this server spells it.
    erasing_key: str = "DeleteRandomBotAccounts"

    @classmethod
    def of(
        cls, chosen: Set[int], account_types: Mapping[int, int], prefix: str, configured_on: bool
    ) -> "RandomBotManager":
        running = bool(chosen) or _RANDOM in account_types.values()
        return cls(chosen, account_types, prefix, running or configured_on)

    def has_prefix(self, account: GameAccount) -> bool:
        return account.name.lower().startswith(self.prefix.lower())

    def claim_on(self, guid: int | None, account: GameAccount) -> Obstacle | None:
        kind = self.account_types.get(account.id)
        if kind == _ADD_CLASS:
            reason = "kept for Playerbots' `addclass`, by which any player can summon and reroll it"
            return Obstacle(reason, settings=_ADD_CLASS_OFF)
        if guid in self.chosen:
            reason = "controlled by Playerbots' random-bot manager"
        elif kind == _RANDOM or (self.is_on and self.has_prefix(account)):
            reason = "on an account from which Playerbots' random-bot manager may pick it"
        else:
            return None
        return Obstacle(reason, settings=RANDOM_BOTS_OFF)


@dataclass(slots=True)
class Adoption:
    accounts: Mapping[int, GameAccount]
    ordinals: dict[str, int]
    bots: list[Bot] = field(default_factory=list)
    already_ours: list[Bot] = field(default_factory=list)
    #: The names that each obstacle keeps out.
    refused: dict[Obstacle, list[str]] = field(default_factory=dict)

    @property
    def used_by_humans(self) -> list[GameAccount]:
        accounts = (self.accounts[id_] for id_ in sorted({bot.account for bot in self.bots}))
        return [account for account in accounts if account.human_signs]


def plan_adoption(
    candidates: Iterable[Character],
    pool_kind: str | None,
    accounts: Mapping[int, GameAccount],
    manager: RandomBotManager,
    desired: DesiredState,
    census: Census,
    ordinals: Mapping[str, int],
) -> Adoption:
    """`pool_kind` is persistent or temporary; with None, each becomes an identity."""
    adoption = Adoption(accounts, dict(ordinals))
    owned = {bot.guid: bot for bot in census.owned.values()}
    stale: dict[object, Bot] = {bot.guid: bot for bot in census.altered.values()}
    for records in (census.altered, census.gone, census.reserved):
        stale |= {bot.name: bot for bot in records.values()}
    bearers = Counter(row.name for row in census.roster.characters.values())
    for row in sorted(candidates):
        if row.guid in owned:
            adoption.already_ours.append(owned[row.guid])
        elif obstacle := (
            _unfit(row, accounts, bearers[row.name])
            or manager.claim_on(row.guid, accounts[row.account])
            or _still_recorded(stale.get(row.guid) or stale.get(row.name))
            or _against_the_file(row, desired.identities.get(row.name), pool_kind)
        ):
            adoption.refused.setdefault(obstacle, []).append(row.name)
        else:
            adoption.bots.append(_record(row, pool_kind, desired, census, adoption.ordinals))
    return adoption


def adopted_profile(bot: Bot, professions: tuple[int, ...], desired: DesiredState) -> Profile:
    """It keeps the professions that it has: generated ones would be taught on top of them."""
    written = desired.written(bot) or Recipe()
    if written.professions is None:
        written = written.model_copy(update={"professions": professions})
    return make_profile(bot.blueprint, written, desired.catalog)


def identity_entry(row: Character) -> str:
    """The line under `identities:` that asks for the character just as it is."""
    race, class_ = RACES[row.race].name.lower(), CLASSES[row.class_id].name.lower()
    state = Lifecycle.ONLINE if row.online else Lifecycle.OFFLINE
    gender = Gender(row.gender).name.lower()
    return f"{row.name}: {{race: {race}, class: {class_}, gender: {gender}, state: {state}}}"


def _unfit(row: Character, accounts: Mapping[int, GameAccount], bearers: int) -> Obstacle | None:
    if row.account not in accounts:
        return Obstacle("on an account that the auth database lacks", "check REALMCTL_AUTH_DB")
    if row.race not in RACES or row.class_id not in CLASSES:
        return Obstacle("of a race or class that the 3.3.5a game lacks", "leave it out")
    if bearers > 1:
        return Obstacle("not the only character of that name", "rename one of them in the game")
    return None


def _still_recorded(bot: Bot | None) -> Obstacle | None:
    if bot is None:
        return None
    return Obstacle(
        f"at odds with realmctl's old record of {bot.name}",
        f"drop that with `realmctl release {bot.name}`",
    )


def _against_the_file(
    row: Character, identity: Identity | None, pool_kind: str | None
) -> Obstacle | None:
    if identity is None:
        return None
    if pool_kind:
        return Obstacle("an identity in the realm file", "adopt it with --identity")
    same_kind = (identity.race, identity.class_) == (row.race, row.class_id)
    if not same_kind or identity.gender not in (None, row.gender):
        reason = "of another race, class or gender than its entry in the realm file"
        return Obstacle(reason, f"write it as {identity_entry(row)}")
    if identity.state in (Lifecycle.DELETED, Lifecycle.RETIRED):
        reason = f"to be {identity.state} by its entry in the realm file, which is final"
        return Obstacle(reason, "set `state: offline` first")
    if identity.maintenance:
        reason = "under `maintenance: true`, which may reset its talents and clean its backpack"
        return Obstacle(reason, "adopt it without that, then add it back as a change of its own")
    return None


def _record(
    row: Character,
    pool_kind: str | None,
    desired: DesiredState,
    census: Census,
    ordinals: dict[str, int],
) -> Bot:
    pool, key, written = None, row.name, desired.identities.get(row.name)
    if pool_kind:
        pool = PoolId(f"{RACES[row.race].faction}/{pool_kind}")
        ordinals[pool] = ordinals.get(pool, 0) + 1
        key = pool_key(pool, ordinals[pool])
    seed = derive(desired.realm.realm.seed, "adopted", row.guid, row.created)
    # Which tree its talents are in is known only to the game's client files.
    spec = Dice(seed).below(len(CLASSES[row.class_id].specs))
    if written and written.spec is not None:
        spec = written.spec
    recipe = written.recipe if written else None
    blueprint = Blueprint(
        row.name, row.race, row.class_id, row.gender, row.level, spec, seed, recipe
    )
    run = census.roster.run
    bot = Bot(key, pool, blueprint, row.account, row.created, row.guid, run=run, adopted=True)
    # What is written today counts as applied, so only a later edit changes the character.
    return bot._replace(declared=desired.declared(bot))
