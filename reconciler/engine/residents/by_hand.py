"""What `realmctl decide` is told of one decision, with a running service or without."""

from reconciler.engine.residents.situation import Scene, as_saved, situation_of
from reconciler.engine.state.observe import ActualState
from reconciler.model.errors import RealmctlError
from reconciler.model.in_flight import Duty
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json
from reconciler.model.realm import Residents
from reconciler.plan.desired import DesiredState
from reconciler.residents import deterministic
from reconciler.residents.choices import Deed, check
from reconciler.residents.prompt import messages
from reconciler.residents.providers import Models, choice_in, model_name, uses_model
from reconciler.residents.situation import Situation
from reconciler.store.store import Store


def report(
    settings: Residents, situation: Situation, outcome: Deed | RealmctlError, *, done: bool
) -> Json:
    failed = isinstance(outcome, RealmctlError)
    return {
        "resident": situation.profile.name,
        "provider": settings.provider,
        "model": model_name(settings),
        "prompt": messages(situation),
        "decision": outcome._asdict() if isinstance(outcome, Deed) else None,
        "refused": outcome.one_line if isinstance(outcome, RealmctlError) else None,
        "done": done and not failed,
    }


def rehearse(
    store: Store,
    actual: ActualState,
    desired: DesiredState,
    bot: Bot,
    llm_url: str | None,
    llm_api_key: str | None = None,
) -> Json:
    """Decides from what is saved, and writes nothing."""
    settings, live = desired.realm.residents, actual.observed.live
    player = as_saved(bot, actual.observed.roster.characters.get(bot.guid or 0))
    scene = Scene(desired, bot, player, Duty(), live.players, actual.now)
    with store.reading() as db:
        situation = situation_of(db, scene, live.visits, None)
    try:
        if uses_model(settings):
            choice = choice_in(Models(llm_url, llm_api_key).ask(settings, situation))
        else:
            choice = deterministic.decide(situation)
        return report(settings, situation, check(choice, situation.options), done=False)
    except RealmctlError as error:
        return report(settings, situation, error, done=False)
