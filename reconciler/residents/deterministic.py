"""The `deterministic` provider: traits and the decision's seed choose from ready-made lines."""

from reconciler.plan.generate.dice import Dice
from reconciler.residents.choices import Act, Choice
from reconciler.residents.feelings import FOE
from reconciler.residents.languages import ENGLISH, tongue
from reconciler.residents.situation import Heard, Situation
from reconciler.residents.topics import RUDE, topic_of
from reconciler.residents.voice import Voice

_NOTHING = Choice(intent=Act.NOTHING)
#: What anyone who overhears it may answer.
_OPEN_TO_ALL = {
    *("greeting", "farewell", "thanks", "who", "where", "doing", "wellbeing", "news", "memory"),
    *("group", "good_news", "weather", "time"),
}
#: What needs no answer, unless it is whispered.
_SMALL_NOISES = {"assent", "laughter"}


def decide(situation: Situation) -> Choice:
    dice = Dice(situation.seed)
    if situation.heard:
        return _respond(situation, situation.heard, dice)
    if news := situation.news:
        if news.told_by in situation.options.barred:
            return _NOTHING
        return Choice(intent=news.told_by, text=Voice(situation, dice).remark(news))
    return _pass_time(situation, dice)


def _respond(situation: Situation, heard: Heard, dice: Dice) -> Choice:
    topic, profile = topic_of(heard.text, situation.language), situation.profile
    if heard.whispered or profile.name.lower() in heard.text.lower():
        answers = True
    elif heard.direct or topic in _OPEN_TO_ALL:
        answers = topic not in _SMALL_NOISES
    else:
        is_chatty = dice.fraction() < profile.personality.sociability / 2
        answers = is_chatty and topic not in (RUDE, "apology", "praise", "congratulation")
    if heard.answered_by in situation.options.barred or not answers:
        return _NOTHING
    return Choice(intent=heard.answered_by, text=Voice(situation, dice).reply(heard, topic))


def _pass_time(situation: Situation, dice: Dice) -> Choice:
    traits, options = situation.profile.personality, situation.options
    # It doesn't walk out on a human, and it doesn't talk to an empty zone.
    if company := situation.company:
        is_disliked = (situation.affinity_for(company.name) or 0) <= FOE
        if is_disliked or tongue(situation.language) != ENGLISH:
            return _NOTHING
        odds = {Act.SAY: 0.15 * traits.sociability, Act.EMOTE: 0.05 + 0.1 * traits.sociability}
    elif situation.on_errand:
        odds = {}
    else:
        going = 0.03 * traits.curiosity if situation.outings else 0
        odds = {Act.GO: going, Act.ACTIVITY: 0.015}
    odds = {act: chance for act, chance in odds.items() if act not in options.barred}
    match act := dice.weighted({**odds, Act.NOTHING: 1 - sum(odds.values())}):
        case Act.SAY | Act.EMOTE:
            return Choice(intent=act, text=Voice(situation, dice).idle(act))
        case Act.GO:
            return Choice(intent=act, zone=dice.choice(situation.outings))
        case Act.ACTIVITY:
            liking = {
                each: weight
                for each, weight in situation.profile.activities.items()
                if weight and each in options.activities and each != situation.doing
            }
            return Choice(intent=act, activity=dice.weighted(liking)) if liking else _NOTHING
    return _NOTHING
