"""Directing a bot, keeping it to its conduct, and its life among humans."""

import pytest

from simulator import Utterance, playerbots
from simulator.entities import COMBAT
from simulator.gamedata import point_in
from tests.support.peer import FLAGS, GUILD, ZONE

WESTFALL, DUROTAR, ELWYNN = 40, 14, 12
HORSE, CAT, OWL = 458, 10673, 10707
STEERING = {"new rpg", "grind", "rpg", "move random", "stay", "follow", "passive", "pvp"}
QUESTING = {"new rpg", "grind", "pvp"}


@pytest.fixture
def target(stage):
    return stage.bot("Brannoc", level=40)


@pytest.fixture
def bot(stage, target):
    return stage.server.player("Brannoc")


@pytest.fixture
def direct(stage, target):
    def direct(intent, zone=None, *, in_sight=False, **conduct):
        where = {"point": point_in(zone)[:4], "in_sight": in_sight} if zone else {}
        return stage.do("direct", target=target, conduct={"intent": intent, **conduct}, **where)

    return direct


def sweep(stage):
    stage.run(61, step=0.5)


def test_each_intent_has_its_strategies_and_every_bot_defends_itself(stage, bot, direct):
    playerbots.change_strategies(bot.ai, "+passive", COMBAT)
    stage.server.enter_combat("Brannoc")
    for intent, aggressive, strategies in [
        ("quest", True, QUESTING),
        ("quest", False, {"new rpg"}),
        ("grind", True, {"grind", "move random", "pvp"}),
        ("grind", False, {"move random"}),
        ("town", True, {"rpg", "pvp"}),
        ("tavern", True, {"stay", "pvp"}),
        ("paused", True, {"stay"}),
        ("wander", True, {"move random", "pvp"}),
        ("rest", False, {"stay"}),
    ]:
        who = direct(intent, aggressive=aggressive)["value"]["who"]
        assert bot.strategies & STEERING == strategies
        assert bool(who[FLAGS] & 64) == (intent == "paused")
        assert "passive" not in bot.ai.strategies[COMBAT]
    assert direct("dance")["code"] == "invalid"


def test_a_move_answers_on_arrival_or_says_why_not(stage, target, bot, direct):
    for zone in (WESTFALL, DUROTAR):
        value = direct("quest", zone)["value"]
        assert (value["zone"], value["who"][ZONE], bot.zone) == (zone, zone, zone)
    resting = {"target": target, "conduct": {"intent": "rest"}}
    assert stage.refusal("direct", **resting, point=[999, 0, 0, 0]) == "failed"
    assert stage.refusal("direct", **resting, point=[0, 0]) == "invalid"
    for field in ("alive", "in_combat", "on_flight", "in_world"):
        setattr(bot, field, not getattr(bot, field))
        assert direct("rest", WESTFALL)["code"] == "busy"
        setattr(bot, field, not getattr(bot, field))
    stage.server.lua("function Player.Teleport() return true end")
    assert "did not arrive" in direct("rest", WESTFALL)["error"]
    assert (bot.zone, bot.strategies & STEERING) == (DUROTAR, QUESTING)
    assert direct("rest")["ok"]


def test_a_move_waits_while_a_human_can_see_either_end(stage, bot, direct):
    stage.server.add_human("Zaku", online=True)
    assert direct("quest", DUROTAR)["code"] == "busy"
    stage.server.zone("Zaku", DUROTAR)
    assert direct("quest", DUROTAR)["code"] == "busy"
    assert direct("quest", WESTFALL)["ok"]
    assert direct("quest", DUROTAR, in_sight=True)["ok"]


def test_a_companion_is_chosen_at_the_start_of_a_walk(stage, bot, direct):
    direct("wander", WESTFALL, mount=HORSE, companion=CAT)
    assert (bot.mount, bot.companion) == (HORSE, CAT)
    assert {HORSE, CAT} <= bot.spells
    direct("wander", mount=HORSE, companion=OWL)
    assert bot.companion == CAT
    bot.companion = None
    sweep(stage)
    assert bot.companion == CAT
    direct("tavern", companion=OWL)
    assert (bot.mount, bot.companion) == (None, OWL)


def test_the_script_puts_strategies_back_and_tells_only_what_it_cannot_mend(stage, bot, direct):
    direct("quest", WESTFALL)
    playerbots.reset_strategies(bot.ai)
    sweep(stage)
    assert (bot.strategies & STEERING, stage.peer.of("unsettled")) == (QUESTING, [])
    stage.server.zone("Brannoc", DUROTAR)
    sweep(stage)
    assert [event["who"][ZONE] for event in stage.peer.of("unsettled")] == [DUROTAR]
    stage.server.lua("function PlayerbotAI.ChangeStrategy() end")
    playerbots.reset_strategies(bot.ai)
    direct("quest")
    direct("quest")
    sweep(stage)
    assert len(stage.peer.of("unsettled")) == 2


def test_a_bot_follows_a_human_s_group_and_resumes_afterwards(stage, bot, direct):
    server = stage.server
    direct("quest")
    server.add_human("Zaku", online=True)
    server.invite("Zaku", "Brannoc")
    playerbots.change_strategies(bot.ai, "+flee", COMBAT)
    stage.run(0.2)
    assert bot.strategies & STEERING == {"follow", "pvp"}
    assert "dps assist" in bot.strategies and "flee" not in bot.ai.strategies[COMBAT]
    assert (direct("rest")["code"], direct("rest", WESTFALL, in_sight=True)["code"]) == (
        "busy",
    ) * 2
    server.whisper("Zaku", "Brannoc", "stay")
    stage.reload()
    sweep(stage)
    assert (bot.zone, bot.strategies & STEERING) == (ELWYNN, {"stay", "pvp"})
    server.leave_group("Brannoc")
    stage.run(0.2)
    assert bot.strategies & STEERING == QUESTING


def test_repeated_deaths_cost_a_directed_bot_nothing(stage, target, bot, direct):
    stage.ok("outfit", target=target, build={"spec": 2}, apply=["spec", "basics"])
    direct("grind", WESTFALL)
    before = (bot.bags, bot.spec, bot.zone, set(bot.strategies))
    for _ in range(6):
        stage.server.kill("Brannoc")
        stage.until(lambda: bot.alive, within=100, step=0.5)
    stage.run(10, step=0.5)
    assert (bot.bags, bot.spec, bot.zone, bot.strategies) == before


def test_who_may_recruit_a_bot(stage, target, direct):
    server = stage.server
    stage.bot("Undirected")
    for name in ("Zaku", "Stranger"):
        server.add_human(name, online=True)

    def recruiters(name="Brannoc"):
        joined = set()
        for human in ("Zaku", "Stranger"):
            if server.invite(human, name):
                joined.add(human)
                server.leave_group(name)
        return joined

    direct("rest", recruitable_by="guild")
    assert recruiters() == set()
    assert stage.refusal("guild", target=target, guild="Ironbound") == "failed"
    server.guild("Ironbound", "Zaku")
    server.guild("Rivals", "Stranger")
    for _ in range(2):
        assert stage.ok("guild", target=target, guild="ironbound")["who"][GUILD] == 1
    assert recruiters() == {"Zaku"}
    assert stage.ok("guild", target=target, guild="Rivals")["who"][GUILD] == 2
    assert recruiters() == {"Stranger"}
    direct("paused", recruitable_by="nobody")
    stage.reload()
    assert stage.peer.players[target["guid"]][FLAGS] == 65
    assert (recruiters(), recruiters("Undirected")) == (set(), {"Zaku", "Stranger"})
    direct("rest", recruitable_by="anyone")
    assert recruiters() == {"Zaku", "Stranger"}
    server.lua("RegisterPlayerEvent(55, function() return false end)")
    assert recruiters() == set()


def test_speech_is_bounded_and_never_a_command(stage, target, bot):
    stage.bot("Other")
    stage.server.add_human("Zaku", online=True)
    for mode, text, spoken in [
        ("say", "Well met, friend.", "Well met, friend."),
        ("emote", " . .server shutdown 1", "server shutdown 1"),
        ("say", "#buff\n|cffff0000me\0", "buff  cffff0000me"),
        ("whisper", "é" * 5000, "é" * 127),
    ]:
        assert stage.ok("speak", target=target, mode=mode, text=text, to="Zaku")["text"] == spoken
        assert bot.said[-1] == Utterance(mode, spoken, "Zaku" if mode == "whisper" else None)
    for change, code in [
        ({"to": "Brannoc"}, "forbidden"),
        ({"to": "Other"}, "forbidden"),
        ({"to": "Nobody"}, "absent"),
        ({"text": "..."}, "invalid"),
        ({"mode": "shout"}, "invalid"),
    ]:
        message = {"mode": "whisper", "text": "nc +passive", "to": "Zaku"} | change
        assert stage.refusal("speak", target=target, **message) == code
    assert len(bot.said) == 4
