"""Party, raid and guild chat: who answers, and where."""

from simulator import scenes


def speakers(lines):
    return [name for name, _ in lines]


def test_in_a_party_the_one_named_answers_and_else_one_of_them(village):
    village.recruit("Brannoc", "Ysolwen")
    assert len(village.chat("how is everyone?")) == 1
    assert speakers(village.chat("Ysolwen, what level are you?")) == ["Ysolwen"]
    [(name, text)] = village.chat("and where are you?")
    assert name == "Ysolwen"
    assert village.chat("ok") == []
    assert ("party", text, None) in village.world.player("Zaku").heard


def test_humans_who_talk_to_each_other_are_left_to_it(village):
    village.recruit("Brannoc", "Mira")
    assert village.chat("Mira, where are you?") == []
    answers = [village.chat("hello") for _ in range(3)]
    assert list(map(len, answers)) == [1, 0, 0]


def test_talk_that_playerbots_would_take_for_an_order_is_kept_from_the_bots(village):
    village.recruit("Brannoc", "Mira")
    assert speakers(village.chat("who are you, Brannoc?")) == ["Brannoc"]
    assert village.world.player("Mira").heard[0].text == "who are you, Brannoc?"
    assert village.world.player("Brannoc").heard == []


def test_a_raid_is_answered_in_raid_chat(village):
    village.recruit("Brannoc")
    village.world.player("Zaku").group.raid = True
    assert speakers(village.chat("hello all", "raid")) == ["Brannoc"]


def test_the_scenes_stage_party_and_guild_chat(village):
    world = village.world
    assert not scenes.run(world, "sim party Zaku hello").ok
    for scene in ("guild Zaku Watch", "guild Ysolwen Watch", "invite Zaku Brannoc"):
        assert scenes.run(world, f"sim {scene}").ok
    for scene in ("party Zaku who is there?", "guildchat Zaku good evening"):
        assert scenes.run(world, f"sim {scene}").ok
    village.run(4)
    assert [mode for mode, _ in village.said("Brannoc")] == ["party"]
    assert [mode for mode, _ in village.said("Ysolwen")] == ["guild"]


def test_nothing_is_kept_of_a_channel_with_no_resident_in_it(village):
    village.recruit("Mira")
    village.chat("just between us")
    with village.rig.store.reading() as db:
        kinds = set(db.exec_driver_sql("SELECT kind FROM realmctl_events").scalars())
    assert ("group" in kinds, "chat" in kinds) == (True, False)
