"""Relationships go both ways, fade, and show."""

import pytest

from simulator import combat
from simulator.factory import creature_near

DAY_S = 86_400


def insult(village, times):
    for _ in range(times):
        replies = village.whisper("I hate you", speaker="Mira")
        village.run(2, tick_s=1)
    return replies


def slay_boss(village, name="Edwin VanCleef", entry=639):
    killer = village.world.player("Mira")
    boss = creature_near(killer, name)
    boss.entry = entry
    combat.kill(killer, boss)
    village.run(4)


def test_rudeness_gets_a_fitting_answer_and_at_last_a_refusal_which_an_apology_mends(village):
    [reply] = insult(village, 1)
    assert "Well met" not in reply
    assert -0.5 < village.affinity("Brannoc") < 0
    insult(village, 2)
    assert not village.world.invite("Mira", "Brannoc")
    assert "apology" in (said := village.whisper("wanna group?", "Mira")[0]) or "treated" in said
    assert village.world.invite("Mira", "Ysolwen")

    village.whisper("sorry about that", speaker="Mira")
    assert village.world.invite("Mira", "Brannoc")


def test_a_grudge_fades(village):
    insult(village, 3)
    fresh = village.affinity("Brannoc")
    village.rig.skip(3 * DAY_S)
    village.run(3)
    assert village.affinity("Brannoc") == pytest.approx(fresh / 2, rel=0.01)
    assert village.world.invite("Mira", "Brannoc")


def test_a_kick_lowers_it_and_being_left_dead_lowers_it_more(village):
    village.recruit("Brannoc", "Ysolwen", leader="Mira")
    joined = village.affinity("Brannoc")
    village.world.kick("Brannoc")
    village.world.kill("Ysolwen")
    village.run(1)
    village.world.leave_group("Mira")
    village.run(2)
    assert village.affinity("Ysolwen") < village.affinity("Brannoc") < joined
    assert village.memories("Brannoc")[-1].text.startswith("I was thrown out of Mira's group")
    assert village.memories("Ysolwen")[-1].kind == "left_dead"


def test_time_together_a_boss_and_a_resurrection_each_raise_it(village):
    village.recruit("Brannoc", leader="Mira")
    seen = [village.affinity("Brannoc")]
    slay_boss(village)
    seen.append(village.affinity("Brannoc"))
    village.world.kill("Brannoc")
    village.world.resurrect("Brannoc")
    village.run(2)
    seen.append(village.affinity("Brannoc"))
    village.run(300, tick_s=10)
    seen.append(village.affinity("Brannoc"))
    assert seen == sorted(set(seen))


def test_one_companion_remarks_on_a_boss_a_level_and_a_wipe_but_rarely(village):
    def remarks():
        return [each.text for each in village.world.player("Mira").heard if each.mode == "party"]

    village.recruit("Brannoc", "Ysolwen", leader="Mira")
    slay_boss(village, "Kobold Miner", 40)
    assert remarks() == []
    slay_boss(village)
    slay_boss(village, "Onyxia", 10184)
    village.world.command("character level Mira 31")
    village.run(180, tick_s=10)
    [remark] = remarks()
    assert "Edwin VanCleef" in remark

    village.world.command("character level Mira 32")
    village.run(4)
    assert "Mira" in remarks()[1]
    village.run(180, tick_s=10)
    for name in ("Brannoc", "Mira"):
        village.world.kill(name)
    village.run(4)
    assert len(remarks()) == 2
    village.world.kill("Ysolwen")
    village.run(4)
    assert len(remarks()) == 3


def test_a_friend_is_greeted_once_and_a_stranger_is_not(village):
    village.bring("Mira", "Brannoc")
    village.run(6)
    assert village.said("Brannoc") == []
    village.bring("Zaku", "Brannoc")
    village.run(30, tick_s=1)
    [(mode, text)] = village.said("Brannoc")
    assert (mode, "Zaku" in text) == ("say", True)


def test_a_friend_in_the_guild_is_greeted_at_login(village):
    village.world.guild("Night Watch", "Zaku", "Mira", "Brannoc")
    village.world.zone("Brannoc", 38)
    village.world.accept_quest("Brannoc", 33)
    for name in ("Mira", "Zaku"):
        village.world.logout(name)
        village.run(1)
        village.world.login(name)
        village.run(4)
    assert {(mode, "Zaku" in text) for mode, text in village.said("Brannoc")} == {("guild", True)}
