"""The `openai` provider in a realm, against a stand-in."""

import json

from tests.support.residents import Village

KEY = "sk-test-0123456789"
REALM = "residents: {provider: openai, model: tiny, cadence_s: 86400}\n"


def test_a_rate_limit_is_waited_out_while_deterministic_stands_in(rig, completions):
    village = Village(rig, REALM, completions.url, KEY)
    assert village.whisper("Hello") == ["Aye."]
    completions.raw = (429, b'{"error": {"message": "Slow down"}}', ("Retry-After", "10"))
    replies = village.whisper("who are you?") + village.whisper("where are you?")
    assert ("smith" in replies[0], "Loch Modan" in replies[1]) == (True, True)
    assert len(completions.requests) == 2
    completions.raw = None
    village.run(4)
    assert village.whisper("Hello") == ["Aye."]
    [trouble] = [entry.detail for entry in village.journal() if entry.kind == "decide"]
    assert "429" in trouble


def test_the_key_is_sent_to_the_server_and_is_neither_logged_nor_stored(rig, completions, capsys):
    village = Village(rig, REALM, completions.url, KEY)
    for status, quoted in ((500, KEY), (401, f"{KEY[:9]}***")):
        completions.raw = (status, json.dumps({"error": {"message": f"Bad {quoted}"}}).encode())
        assert village.whisper("Hello")
    assert completions.requests[0]["headers"]["Authorization"] == f"Bearer {KEY}"
    told = repr(rig.journal()) + "".join(capsys.readouterr()) + str(village.decide("Brannoc"))
    assert ("HTTP 500: Bad ***" in told, "LLM_API_KEY" in told) == (True, True)
    assert KEY[:9] not in told
