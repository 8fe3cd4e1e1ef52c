"""Every route with every credential, and the limits on what any of them may send."""

import re

import pytest

from bridge.access import COOKIE, Role
from bridge.limits import BURST, MAX_BATCH_BYTES, MAX_BODY_BYTES, MAX_NESTING
from bridge.openapi import routes_of
from tests.support.http import TOKENS

ANYONE, READERS, OPERATOR = None, {"viewer", "operator"}, {"operator"}
#: The first that matches. A route that none matches fails the test.
WHO_MAY = {
    "(GET|POST) /api/bridge/ale/(event|poll|result)": {"bridge"},
    "POST /api/(ale/operator|approve|suspend|resume|reload|residents/{name}/decide)": OPERATOR,
    "POST /api/(teams/(summon|dismiss)|backups/restore|dashboard/caution)": OPERATOR,
    "GET /api/backups": OPERATOR,
    "POST /api/actions": {"resident", "operator"},
    "GET /api/(status|plan|parties|journal|events|operations/{id}|session|dashboard/.*)": READERS,
    "POST /api/webhook": set(),
    "(POST|DELETE) /api/session": ANYONE,
    "GET /api/openapi.json": ANYONE,
    "(GET|HEAD) /(?!api/).*": ANYONE,
}
POLL = "/api/bridge/ale/poll?protocol=1&boot=b"


def routes(api):
    found = [(method, path) for method, path, _ in routes_of(api.app)]
    assert len(found) > 20
    return [(method, path, re.sub("{.*?}", "x", path)) for method, path in found]


def test_every_route_with_every_credential(api):
    for method, path, url in routes(api):
        rules = [
            who for pattern, who in WHO_MAY.items() if re.fullmatch(pattern, f"{method} {path}")
        ]
        assert rules, f"say who may {method} {path}"
        callers = [(role, role, {}) for role in (*TOKENS, "wrong-token-for-tests", None)]
        for role in READERS:
            cookie = f"{COOKIE}={api.service.sessions.open(Role(role))}"
            callers.append((role, None, {"Cookie": cookie}))
        for role, token, headers in callers:
            status = api.request(method, url, token, headers=headers).status_code
            if rules[0] is ANYONE or role in rules[0]:
                assert status not in (401, 403, 500), (method, path, role)
            else:
                assert status == (403 if rules[0] and role in TOKENS else 401), (method, path, role)


def test_every_write_refuses_a_foreign_origin(api):
    for method, _, url in routes(api):
        if method not in ("GET", "HEAD"):
            answer = api.request(method, url, "operator", headers={"Origin": "https://example.org"})
            assert answer.status_code == 403 and "origin" in answer.json()["message"], url


SITE = "https://realm.example"
ORIGINS = {
    "a script": ({}, 200),
    "the same host": ({"Origin": "http://127.0.0.1:3000"}, 200),
    "a proxy that keeps Host": ({"Origin": SITE, "Host": "realm.example"}, 200),
    "a proxy that forwards it": ({"Origin": SITE, "X-Forwarded-Host": "realm.example"}, 200),
    "a proxy that does neither": ({"Origin": SITE, "Sec-Fetch-Site": "same-origin"}, 200),
    "another port": ({"Origin": "http://127.0.0.1:8080"}, 403),
    "a sandboxed page": ({"Origin": "null"}, 403),
    "a sibling site": ({"Sec-Fetch-Site": "same-site"}, 403),
}


def test_origins(api):
    for case, (headers, status) in ORIGINS.items():
        answer = api.post("/api/reload", "operator", headers={"Host": "127.0.0.1:3000"} | headers)
        assert answer.status_code == status, case


BODIES = {
    b" " * (MAX_BODY_BYTES + 1): (413, str(MAX_BODY_BYTES)),
    b"[" * (MAX_NESTING + 1) + b"]" * (MAX_NESTING + 1): (400, "nested"),
    b"[" * 60_000: (400, "nested"),
    b'{"id": "\\ud800"}': (400, "JSON"),
    b"\xff": (400, "JSON"),
    b"": (400, "JSON"),
}


def test_a_body_past_a_limit_is_refused_with_the_limit(api):
    for body, (status, cause) in BODIES.items():
        answer = api.post("/api/approve", "operator", content=body)
        assert answer.status_code == status and cause in answer.text, body[:20]
    chunks = iter([b" " * MAX_BATCH_BYTES, b" "])
    assert api.post("/api/bridge/ale/event", "bridge", content=chunks).status_code == 413


@pytest.mark.parametrize("token,bucket", [("wrong", "unauthenticated"), ("viewer", "viewer")])
def test_a_flood_slows_only_its_own_kind(api, clock, token, bucket):
    for _ in range(BURST):
        api.service.rates.spend(bucket)
    assert api.get(POLL, token).headers["retry-after"] == "1"
    assert api.get(POLL, "bridge").status_code == 200
    assert api.post("/api/session", json={"token": TOKENS["operator"]}).status_code == 200
    clock.advance(1)
    assert api.get(POLL, token).status_code != 429


def test_only_a_script_that_keeps_being_refused_is_reported(api, rig):
    def reason_after(strays):
        for _ in range(strays):
            api.get(POLL, "wrong")
        rig.engine.step()
        return rig.condition("BridgeConnected")["reason"]

    assert reason_after(1) == "NeverSeen"
    assert reason_after(1) == "Refused"
    rig.run(3)
    assert reason_after(5) == "Connected"
    rig.clock.advance(60)
    assert reason_after(0) == "Silent"


def test_an_unknown_route_fails_like_any_other(api):
    assert api.get("/api/nothing").json().keys() == {"message", "hint"}
