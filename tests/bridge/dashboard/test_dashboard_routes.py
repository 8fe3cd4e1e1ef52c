"""The dashboard's own routes, without a browser."""

import pytest

from bridge.dashboard import roster
from bridge.dashboard.history import SAMPLES, History
from tests.support.http import api  # noqa: F401

READS = ["realm", "history", "zones", "roster", "character?name=Brannoc"]


@pytest.fixture
def read(api):  # noqa: F811
    return lambda path, role="viewer": api.get(f"/api/dashboard/{path}", role)


def names(reply):
    return [member["name"] for member in reply.json()["members"]]


def test_reads_need_a_viewer_or_an_operator_and_the_files_need_nobody(read, populate, api):  # noqa: F811
    populate()
    wanted = {None: 401, "bridge": 403, "resident": 403, "viewer": 200, "operator": 200}
    for path in READS:
        assert {role: read(path, role).status_code for role in wanted} == wanted

    policy = api.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert api.get("/static/main.js").headers["content-type"].startswith("text/javascript")
    for outside in ("%2e%2e/routes.py", "..%5Croutes.py", "pages", "nothing.js"):
        assert api.get(f"/static/{outside}").status_code == 404


def test_the_roster_is_searched_filtered_ordered_and_paged(read, populate, rig, monkeypatch):
    populate()
    everyone = sorted([*rig.bots, "Zaku"])
    assert names(read("roster")) == everyone
    assert names(read("roster?q=+LOCH++dwarf+bran")) == ["Brannoc"]
    assert names(read("roster?q=%25")) == []
    assert names(read("roster?group=human")) == ["Zaku"]
    assert len(names(read("roster?group=alliance/persistent"))) == 2
    assert names(read("roster?presence=offline")) == []
    levels = [member["level"] for member in read("roster?order=level").json()["members"]]
    assert levels == sorted(levels, reverse=True)

    monkeypatch.setattr(roster, "PAGE_SIZE", 2)
    assert [name for page in (1, 2, 3) for name in names(read(f"roster?page={page}"))] == everyone
    assert read("roster?page=99").json()["page"] == 3
    for wrong in ("page=0", "order=guid", "q=" + "a" * 101):
        assert read(f"roster?{wrong}").status_code == 400


def test_the_roster_tells_ours_from_others_and_offline_from_online(read, populate, rig, realm_text):
    rig.world.add_random_bots(1, chosen=1)
    populate(realm_text.replace("level: 60", "level: 60\n    state: offline"))
    rig.run(6)
    (stranger,) = read("roster?group=other").json()["members"]
    assert stranger["name"].startswith("Rnd")
    assert names(read("roster?presence=offline")) == ["Brannoc"]
    assert "profile" not in read(f"character?name={stranger['name']}").json()


def test_a_name_is_found_in_any_case_and_a_wrong_one_gets_a_suggestion(read, populate):
    populate()
    assert read("character?name=bRANNOC").json()["profile"]["name"] == "Brannoc"
    missing = read("character?name=Brannok")
    assert (missing.status_code, missing.json()["hint"]) == (404, "did you mean Brannoc?")


def test_history_leaves_a_gap_while_the_world_is_unseen(read, populate, rig):
    populate()
    rig.run(6)
    last = read("history").json()["samples"][-1]
    counts = [last[field] for field in ("alliance", "horde", "others", "humans", "target")]
    assert counts == [2, 1, 1, 1, 3]

    rig.world.crash()
    crashed_at = rig.clock()
    rig.until(lambda: not rig.condition("BridgeConnected")["status"])
    seen = read("history").json()["samples"]
    assert seen[-1]["time"] <= crashed_at
    rig.run(30, tick_s=3)
    assert read("history").json()["samples"] == seen


def test_history_is_bounded_and_keeps_a_spike_at_every_scale(populate, rig, clock):
    populate()
    history = History(clock)
    for step in range(3000):
        clock.advance(30)
        history.watch(rig.status | {"pace": {"tick_ms": 900 if step == 2990 else 20}})
    for span, length_s in {"15m": 900, "2h": 7200, "24h": 86400}.items():
        samples = history.over(span)["samples"]
        assert len(samples) <= SAMPLES
        assert 0.9 * length_s < clock() - samples[0]["time"] <= length_s
        assert max(sample["tick_ms"] for sample in samples) == 900
