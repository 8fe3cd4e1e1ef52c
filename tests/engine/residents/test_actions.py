"""`POST /api/actions`: the safe lane over HTTP."""

import pytest
from sqlalchemy import text

from tests.support.http import Api
from tests.support.residents import IDENTITIES, ON_REQUEST, Village

DUSKWOOD = 10
HAIL = {"intent": "say", "text": "Hail"}


@pytest.fixture
def api(village):
    with Api(village.rig, residents=village.residents) as served:
        yield served


def act(api, resident, fields, key=None, token="resident"):
    headers = {"Idempotency-Key": key} if key else {}
    return api.post("/api/actions", token, json={"resident": resident, **fields}, headers=headers)


def test_speech_is_paced_journalled_and_heard(village, api):
    assert act(api, "brannoc", HAIL).status_code == 202
    assert act(api, "Ysolwen", HAIL).status_code == 429
    village.run(2)
    too_soon = act(api, "Brannoc", HAIL)
    assert (too_soon.status_code, too_soon.headers["Retry-After"]) == (429, "1")
    village.run(1)
    assert act(api, "Brannoc", {"intent": "emote", "text": "bows."}, token="operator").is_success
    village.run(2)
    assert village.said("Brannoc") == [("say", "Hail"), ("emote", "bows.")]
    assert [entry.state for entry in village.journal()] == ["pending", "succeeded"] * 2


def test_a_whisper_only_goes_back_and_only_for_a_while(village, api):
    aye = {"intent": "whisper", "text": "Aye", "to": "Zaku"}
    assert act(api, "Brannoc", aye).status_code == 400
    village.whisper("Hello")
    assert act(api, "Brannoc", aye | {"to": "Mira"}).status_code == 400
    assert act(api, "Brannoc", aye).status_code == 202
    village.run(2)
    assert village.world.player("Zaku").heard[-1].text == "Aye"
    village.rig.skip(601)
    assert act(api, "Brannoc", aye).status_code == 400


def test_an_errand_is_a_planned_move_and_ends(village, api):
    ysolwen = village.world.player("Ysolwen")
    assert act(api, "Ysolwen", {"intent": "go", "zone": "duskwood"}).status_code == 202
    assert act(api, "Ysolwen", {"intent": "go", "zone": "Westfall"}).status_code == 429
    village.run(10)
    move = village.rig.journal(name="Ysolwen")[-1]
    assert (move.reason, move.state, ysolwen.zone) == ("it chose to", "succeeded", DUSKWOOD)
    village.rig.skip(1800)
    assert village.rig.journal(name="Ysolwen")[-1].reason == "its day plan says so"


def test_a_pinned_resident_changes_activity_where_it_stands(village, api):
    stood = village.world.player("Brannoc").position
    assert act(api, "Brannoc", {"intent": "activity", "activity": "rest"}).status_code == 202
    village.run(10)
    assert village.rig.journal(name="Brannoc")[-1].after == {"intent": "rest", "zone": 0}
    assert village.world.player("Brannoc").position == stood


@pytest.mark.parametrize("fields", [HAIL, {"intent": "go", "zone": "Duskwood"}])
def test_a_repeated_key_does_nothing_more_even_after_a_restart(village, api, fields):
    first = act(api, "Ysolwen", fields, "once").json()
    village.run(70, tick_s=1)
    done = village.journal()
    village.rig.stop_engine()
    village.rig.start_engine()
    village.run(5)
    with Api(village.rig) as restarted:
        assert act(restarted, "Ysolwen", fields, "once").json() == first | {"state": "succeeded"}
        assert act(restarted, "Brannoc", HAIL, "once").status_code == 409
    village.run(5)
    assert village.journal() == done


def test_what_is_not_on_the_list_is_refused_and_no_refusal_tells_a_secret(rig):
    rig.world.add_random_bots(1, chosen=1)
    more = "protected: [Brannoc, Zaku]\npools: {alliance: {persistent: 1}}\n"
    village = Village(
        rig, "  Away: {race: orc, class: hunter, state: offline}\n" + ON_REQUEST + more
    )
    others = rig.online - {"Brannoc", "Ysolwen"}
    assert len(others) == 2
    village.world.invite("Mira", "Ysolwen")
    village.run(2)
    cases = [
        *((name, HAIL, 404, "not a resident") for name in ("Zaku", "Nobody", *others)),
        ("Away", HAIL, 409, "not online"),
        ("Brannoc", {"kind": "raw", "source": "return 1"}, 400, "intent"),
        ("Brannoc", HAIL | {"command": "server info"}, 400, "not permitted"),
        ("Brannoc", {"intent": "teleport"}, 400, "'whisper', 'say'"),
        ("Brannoc", {"intent": "say", "text": ".gm on"}, 400, "can't begin"),
        ("Brannoc", {"intent": "say", "text": "é" * 128}, 400, "256 bytes"),
        ("Brannoc", {"intent": "go", "zone": "Duskwood"}, 400, "keeps to one zone"),
        ("Brannoc", {"intent": "activity", "activity": "quest"}, 400, "one of: grind"),
        ("Ysolwen", {"intent": "go", "zone": "Duskwood"}, 400, "group"),
    ]
    with Api(rig) as api:
        for name, fields, status, words in cases:
            reply = act(api, name, fields)
            assert (reply.status_code, words in reply.text) == (status, True), reply.text
            assert not any(
                w in reply.text.lower() for w in ("operator", "/api", "protect", "armor")
            )
    assert village.journal() == []


def test_nothing_is_done_while_suspended_or_for_a_character_that_is_no_longer_ours(village, api):
    rig = village.rig
    rig.store.suspend("test", rig.clock())
    village.run(1)
    assert act(api, "Brannoc", HAIL).status_code == 409
    rig.store.resume("test", rig.clock())
    rig.apply(IDENTITIES + ON_REQUEST)
    with rig.game.characters.writing() as db:
        db.execute(text("UPDATE characters SET account = 999 WHERE name = 'Brannoc'"))
    assert act(api, "Brannoc", HAIL).status_code == 409
    village.world.login("Ysolwen")
    village.run(2)
    assert act(api, "Ysolwen", HAIL).status_code == 409
    assert village.journal() == []
