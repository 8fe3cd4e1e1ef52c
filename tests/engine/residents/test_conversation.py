"""Humans speak to residents through the real Lua script, and the deterministic provider answers."""

from itertools import pairwise

from reconciler.engine.engine import Engine
from simulator.chat import NOT_MY_MASTER, SMALL_TALK
from tests.support.residents import IDENTITIES, ON_REQUEST, Village


def test_a_whisper_gets_a_reply_in_character_that_uses_a_memory(village):
    village.world.kill("Brannoc")
    village.world.resurrect("Brannoc")
    village.run(2)

    [reply] = village.whisper("Who are you?")

    assert "Zaku" in reply
    assert "smith" in reply
    assert "Ran the forge at Thelsamar" in reply
    assert "struck down by Test Ogre in Loch Modan" in reply
    assert [(e.actor, e.kind, e.state) for e in village.journal()] == [
        ("resident:Brannoc", "speak", "pending"),
        ("resident:Brannoc", "speak", "succeeded"),
    ]


def test_what_a_player_said_is_remembered_across_a_restart_on_mysql(mysql_rig):
    village = Village(mysql_rig)
    village.whisper("I lost my hammer in Westfall")
    village.whisper("Grüße 🍺")
    mysql_rig.stop_engine()
    mysql_rig.start_engine()
    village.attend()
    mysql_rig.skip(7300)

    [reply] = village.whisper("any word of my hammer?")

    assert "2 hours ago: 'I lost my hammer in Westfall'" in reply
    assert any("Grüße 🍺" in memory.text for memory in village.memories("Brannoc"))


def test_replies_vary_and_keep_one_players_words_from_another(village):
    village.whisper("My secret is buried in Duskwood")
    replies = [village.whisper("any secret to tell?", speaker="Mira")[0] for _ in range(4)]
    assert len(set(replies)) == 4
    assert not any("Duskwood" in reply for reply in replies)


def test_a_players_words_come_back_only_quoted_in_a_whisper_and_commands_never(village):
    for command in (".server shutdown 1", "#a co +passive", "Release\\reset botAI"):
        village.whisper(command)
    assert "shutdown" not in village.whisper("and the shutdown?")[0]
    assert "passive" not in village.whisper("and passive?")[0]
    assert village.whisper("and the release?")[0].endswith(" ago: 'Release reset botAI'")

    village.bring("Zaku", "Brannoc")
    village.world.say("Zaku", "Brannoc, remember the release?")
    village.run(4)
    mode, aloud = village.said("Brannoc")[-1]
    assert (mode, "release" in aloud) == ("say", False)


def test_of_those_in_earshot_the_one_named_answers_and_no_loop_follows(village):
    village.bring("Ysolwen", "Brannoc")
    village.bring("Zaku", "Brannoc")
    village.world.say("Zaku", "ysolwen, how are you?")
    village.run(30)
    assert [mode for mode, _ in village.said("Ysolwen")] == ["say"]
    assert village.said("Brannoc") == []


def test_a_greeting_to_nobody_gets_one_answer(village):
    village.bring("Ysolwen", "Brannoc")
    village.bring("Zaku", "Brannoc")
    village.world.say("Zaku", "hello")
    village.run(10)
    assert len(village.said("Ysolwen") + village.said("Brannoc")) == 1


def test_bots_get_no_answer(village):
    village.bring("Ysolwen", "Brannoc")
    village.world.say("Ysolwen", "Hello, Brannoc")
    village.world.whisper("Ysolwen", "Brannoc", "Hello")
    village.world.whisper("Ysolwen", "Zaku", "Hello")
    village.run(10)
    assert village.journal() == []


def test_a_flood_of_whispers_is_answered_at_pace(village):
    for _ in range(48):
        village.world.whisper("Zaku", "Brannoc", "hello")
        village.run(0.25)
    village.run(30)
    times = [entry.time for entry in village.journal() if entry.state == "pending"]
    assert 3 <= len(times) <= 5
    assert min(later - earlier for earlier, later in pairwise(times)) >= 3


def test_a_suspended_realm_and_a_paused_resident_listen_but_leave_the_answer_to_playerbots(village):
    rig = village.rig
    rig.store.suspend("test", rig.clock())
    village.run(3)
    assert village.whisper("Hello") == [NOT_MY_MASTER]
    rig.store.resume("test", rig.clock())
    rig.apply(IDENTITIES.replace("level: 60", "level: 60\n    state: paused") + ON_REQUEST)
    assert village.whisper("Hello again") == [NOT_MY_MASTER]
    assert [memory.kind for memory in village.memories("Brannoc")].count("whisper") == 2


def test_unprompted_residents_speak_only_in_company_and_journal_little(rig):
    village = Village(rig, "residents: {cadence_s: 2}\n")
    village.run(200, tick_s=1)
    assert village.said("Brannoc") == []
    assert {entry.kind for entry in village.journal()} <= {"errand"}
    assert len(village.journal()) <= 2

    village.bring("Zaku", "Brannoc")
    village.run(100, tick_s=1)
    assert 2 <= len(village.said("Brannoc")) <= 25
    assert all(entry.routine for entry in village.journal())


def test_playerbots_orders_are_left_to_playerbots(village):
    village.recruit("Ysolwen")
    remembered = village.memories("Ysolwen")
    assert village.whisper("co +passive", to="Ysolwen") == []
    assert village.chat("stay") == []
    assert "stay" in village.world.player("Ysolwen").strategies
    assert village.whisper("follow") == [NOT_MY_MASTER]
    assert (village.journal(), village.memories("Ysolwen")) == ([], remembered)
    assert village.memories("Brannoc") == []


def test_a_player_hears_one_voice_and_playerbots_again_once_the_service_is_gone(
    sqlite_databases, make_rig
):
    rig = make_rig(sqlite_databases, module=True, config={"AiPlayerbot.RandomBotTalk": 1})
    village = Village(rig)
    village.bring("Mira", "Brannoc")
    assert len(village.whisper("hi Brannoc", speaker="Mira")) == 1
    assert village.said("Mira") == [("whisper", "hi Brannoc")]
    village.world.say("Mira", "Hello Brannoc")
    village.run(16, tick_s=1)
    assert [mode for mode, _ in village.said("Brannoc")] == ["whisper", "say"]

    rig.engine.participants.clear()
    village.run(54, tick_s=2)
    assert village.whisper("hi", speaker="Mira")[0] == NOT_MY_MASTER
    village.world.say("Mira", "Hello Brannoc")
    village.run(16, tick_s=1)
    assert ("say", SMALL_TALK) in village.said("Brannoc")


def test_whispers_that_waited_in_a_backlog_are_each_remembered_and_answered(village):
    rig, lines = village.rig, ["who are you", "where are you", "how are you"]
    for line in lines:
        village.world.whisper("Zaku", "Brannoc", line)
        for _ in range(10):
            rig.clock.advance(1)
            village.world.tick()
    village.run(12)
    whispers = [each for each in village.memories("Brannoc") if each.kind == "whisper"]
    assert [each.text.split('"')[1] for each in whispers] == lines
    assert [later.time - earlier.time for earlier, later in pairwise(whispers)] == [10, 10]
    assert len(village.said("Brannoc")) == 3


def test_a_resident_goes_on_answering_when_the_clock_is_set_back(village):
    rig, wrong_by = village.rig, 0
    rig.stop_engine()
    clocks = {"now": lambda: rig.clock() + wrong_by, "monotonic": rig.clock}
    rig.engine = Engine(rig.game, rig.store, holder="test", **clocks)
    rig.engine.start()
    rig.engine.offer(rig.desired)
    village.attend()
    village.run(3)
    village.whisper("hello")
    wrong_by = -3600
    village.run(3)
    assert village.whisper("who are you?") not in ([], [NOT_MY_MASTER])


def test_a_pool_bot_answers_only_if_the_realm_says_so_and_remembers_only_its_callers(rig):
    pool = "pools: {alliance: {persistent: 2}}\n"
    village = Village(rig, ON_REQUEST + pool)
    one, other = (bot for bot in rig.bots.values() if bot.pool)
    assert village.whisper("hello", to=one.name) == [NOT_MY_MASTER]

    rig.apply(IDENTITIES + pool + "residents: {cadence_s: 86400, pool_bots: true}\n")
    village.run(1)
    [reply] = village.whisper("who are you?", to=one.name)
    assert one.name in reply
    village.world.kill(other.name)
    village.world.resurrect(other.name)
    village.bring(other.name, one.name)
    village.bring("Mira", one.name)
    assert [name for name, _ in village.chat(f"hello {one.name}", "say", "Mira")] == [one.name]
    assert {memory.other for memory in village.memories(one.key)} == {"Zaku", "Mira"}
    assert village.memories(other.key) == []
    assert {entry.actor for entry in village.journal()} == {f"resident:{one.name}"}
