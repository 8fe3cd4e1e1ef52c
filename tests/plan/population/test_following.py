"""`follow_humans` keeps bots near the players' levels, calmly and within a bound."""

from reconciler.plan.population.following import REMEMBERED_S, SETTLE_S
from tests.support.paper_scenes import SWAPPING, Scene, kinds


def realm(follow="share: 0.5, within: 3", more="", head=SWAPPING):
    pool = f"{{target: 20, follow_humans: {{{follow}}}, {more}}}"
    return f"{head}pools: {{alliance: {{persistent: {pool}}}}}\n"


def playing(level, text=None):
    scene = Scene().apply(text or realm())
    scene.play("Zaku", level)
    return scene.apply()


def test_a_share_keeps_up_from_the_first_level_to_the_last_and_is_there_for_the_next_character():
    scene = Scene().apply(realm(more="roles: {tank: 1, healer: 1, damage: 3}"))
    for level in range(1, 81):
        scene.play("Zaku", level)
        assert level == 1 or kinds(scene.diff()).count("logout") <= 3
        assert scene.apply().near(level) >= 10 and len(scene.online) == 20
    saved = set(scene.bots)
    assert len(saved) <= 140
    assert len({level // 10 for level in scene.levels}) >= 5
    for level in range(1, 81, 4):
        scene.play("Zaku", level)
        assert scene.apply().near(level) >= 10
    assert set(scene.bots) == saved


def test_a_visit_by_an_alt_moves_nobody_and_neither_does_a_holiday():
    scene = playing(60)
    before = scene.online
    for _ in range(3):
        scene.quit("Zaku")
        scene.play("Banker", 1)
        scene.wait(SETTLE_S - 60)
        scene.quit("Banker")
        scene.wait(30 * 86_400)
    assert scene.online == before


def test_an_alt_that_is_played_shares_the_followers_until_the_main_is_given_up():
    scene = playing(60)
    scene.quit("Zaku")
    scene.play("Alt", 12)
    scene.wait(SETTLE_S)
    assert scene.near(60) >= 5 and scene.near(12) >= 5
    before = scene.online
    scene.quit("Alt")
    scene.play("Zaku", 60)
    scene.wait(2 * SETTLE_S)
    assert scene.online == before
    scene.quit("Zaku")
    scene.play("Alt", 12)
    scene.wait(REMEMBERED_S + 3600)
    assert scene.near(12) >= 10


def test_max_saved_is_never_passed_and_the_gap_is_explained():
    scene = playing(10, realm("max_saved: 30"))
    for level in (30, 50, 70):
        scene.play("Zaku", level)
        scene.apply()
    assert (len(scene.bots), len(scene.online)) == (30, 20)
    assert any("max_saved is 30" in note for note in scene.diff().notes)


def test_followers_go_before_the_pool_s_levels_and_leave_when_it_stops_following():
    scene = playing(10, realm(more="levels: [70-80]"))
    assert (scene.near(10), scene.near(75, 5)) == (10, 10)
    scene.apply(SWAPPING + "pools: {alliance: {persistent: {target: 20, levels: [70-80]}}}")
    assert scene.near(75, 5) == 20 and len(scene.bots) == 30


def test_followers_stay_within_the_era_and_the_pool_s_classes():
    capped = playing(80, realm() + "realm: {era: classic}")
    assert capped.near(60) >= 10 and capped.levels[-1] == 60
    knights = playing(10, realm(more="classes: [dk]"))
    assert len(knights.bots) == 20 and "no bot of that level" in knights.diff().notes[0]


def test_without_drain_only_free_places_are_filled_and_the_plan_says_so():
    scene = playing(10, realm(more="levels: [70-80]", head="loader: {surplus: keep}\n"))
    assert scene.near(10) == 0 and "surplus: drain" in scene.diff().notes[0]
    scene.suffer("restart", 0, [""])
    assert scene.apply().near(10) == 10
