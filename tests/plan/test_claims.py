"""One table says who holds a bot, and `why` shows it."""

import pytest

from reconciler.engine.report import explain
from reconciler.engine.state.observe import look
from reconciler.model.day import Intent, Slot
from reconciler.model.in_flight import Duty
from reconciler.model.world import BOT, DEAD, IN_PARTY, PAUSED, WITH_HUMAN, Player
from reconciler.plan.claims import CLAIMS, Claim, claim_on
from reconciler.render.explain import why_text

WANTED_BY_ALL = Duty(drawn_at=1, errand=Slot(Intent.REST, 12), errand_until=10)
CASES = {
    Claim.PLAYER: (WITH_HUMAN, WANTED_BY_ALL),
    Claim.HUMAN_GROUP: (BOT | WITH_HUMAN | PAUSED, WANTED_BY_ALL),
    Claim.PAUSE: (BOT | PAUSED, WANTED_BY_ALL),
    Claim.ERRAND: (BOT, WANTED_BY_ALL),
    Claim.PARTY: (BOT | IN_PARTY, WANTED_BY_ALL._replace(errand_until=5)),
    Claim.DIRECTOR: (BOT, WANTED_BY_ALL._replace(errand_until=5)),
    Claim.DAY: (BOT | DEAD, Duty()),
}


@pytest.mark.parametrize("claim", CASES)
def test_the_first_claim_wins(claim):
    flags, duty = CASES[claim]
    assert claim_on(Player(1, 1, "Ulla", 1, 0, 12, flags, 0), duty, now=5) is claim
    assert list(CLAIMS) == list(Claim)


def test_why_says_who_holds_a_bot(rig):
    def why(name):
        actual = look(rig.game, rig.store, rig.clock())
        return explain.why(rig.store, actual, rig.desired, actual.plan(rig.desired), name)

    rig.apply(
        "identities: {Ulla: {race: human, class: rogue}}\n"
        "pools: {alliance: {persistent: {target: 1, levels: [70-70]}}}\n"
        "zones: {Shattrath City: {min_bots: 1}}"
    )
    rig.run(10)
    (drawn,) = rig.online - {"Ulla"}
    assert (why("Ulla")["claim"], why(drawn)["claim"]) == ("day", "director")
    rig.world.add_human("Zaku", online=True)
    rig.world.invite("Zaku", "Ulla")
    rig.run(10)
    assert "a human's group" in why_text(why("Ulla"))
    assert why("Zaku")["claim"] is None
    rig.stop_engine()
    assert why(drawn)["claim"] is None
