"""Who fills a role: a spec for an identity, and a whole character for a team."""

from collections import Counter
from collections.abc import Callable, Sequence

from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import CLASSES, RACES, Faction, Role
from reconciler.model.eras import EraRules
from reconciler.model.realm import Identity
from reconciler.plan.generate.dice import Dice, derive


def role_of(made: Blueprint) -> Role:
    return CLASSES[made.class_id].specs[made.spec].role


def identity_draws(name: str, identity: Identity, realm_seed: int) -> tuple[int, int, int]:
    """Its seed, and the gender and spec that it has unless they are written."""
    seed = derive(realm_seed, "identity", name)
    dice = Dice(seed)
    return seed, dice.below(2), dice.below(len(CLASSES[identity.class_].specs))


def cast(name: str, identity: Identity, realm_seed: int) -> Identity:
    """With a spec for its role. It keeps the one that it would have anyway, if that will do."""
    if identity.role is None or identity.spec is not None:
        return identity
    seed, _, spec = identity_draws(name, identity, realm_seed)
    fitting = [each.index for each in CLASSES[identity.class_].specs if each.role is identity.role]
    if spec not in fitting:
        spec = Dice(derive(seed, "role")).choice(fitting)
    return identity.model_copy(update={"spec": spec})


def recruit(
    role: Role,
    faction: Faction,
    level: int,
    era: EraRules,
    team: Sequence[Blueprint],
    seed: int,
    claim_name: Callable[[int, int, int], str],
) -> Blueprint:
    """Of the class that the role, and then the team, has least of: each brings its own buffs."""
    options = [
        (race.id, class_id, spec.index)
        for race in RACES.values()
        if race.faction is faction
        for class_id in race.classes
        if era.admits(race.id, class_id, level) and CLASSES[class_id].min_level <= level
        for spec in CLASSES[class_id].specs
        if spec.role is role
    ]
    in_role = Counter(each.class_id for each in team if role_of(each) is role)
    in_team = Counter(each.class_id for each in team)
    specs = Counter((each.class_id, each.spec) for each in team)

    def crowding(option: tuple[int, int, int]) -> tuple[int, int, int]:
        return in_role[option[1]], in_team[option[1]], specs[option[1:]]

    least, dice = min(map(crowding, options)), Dice(seed)
    race, class_id, spec = dice.choice([each for each in options if crowding(each) == least])
    gender = dice.below(2)
    return Blueprint(claim_name(race, gender, seed), race, class_id, gender, level, spec, seed)
