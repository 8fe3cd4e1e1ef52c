"""A browser trades a token for a cookie."""

from contextlib import closing

import pytest

from bridge.access import COOKIE, SESSION_S, SESSIONS_PER_ROLE, Role
from reconciler.database import DatabaseError
from simulator import Databases
from tests.support.http import TOKENS, Api


def sign_in(api, role, **options):
    return api.post("/api/session", json={"token": TOKENS.get(role, role)}, **options)


def test_the_cookie_is_out_of_scripts_reach_and_is_not_the_token(api):
    answer = sign_in(api, "operator")
    cookie = answer.headers["set-cookie"].lower()
    assert answer.json() == {"role": "operator"}
    assert "httponly" in cookie and "samesite=strict" in cookie and "secure" not in cookie
    assert TOKENS["operator"] not in cookie
    assert api.get("/api/session").json() == {"role": "operator"}
    assert api.get("/api/status").status_code == 200


def test_behind_tls_the_cookie_is_secure(api):
    answer = sign_in(api, "viewer", headers={"X-Forwarded-Proto": "https"})
    assert "secure" in answer.headers["set-cookie"].lower()


@pytest.mark.parametrize(
    "token,status", [("bridge", 403), ("resident", 403), ("é", 401), ("", 401)]
)
def test_only_people_sign_in(api, token, status):
    answer = sign_in(api, token)
    assert (answer.status_code, answer.headers.get("set-cookie")) == (status, None)


def test_a_viewer_cannot_act_and_an_operator_is_journalled(api, rig):
    sign_in(api, "viewer")
    assert api.post("/api/suspend").status_code == 403
    sign_in(api, "operator")
    assert api.post("/api/suspend").status_code == 200
    assert [entry.actor for entry in rig.journal(kinds=["suspend"])] == ["dashboard:operator"]


def test_signing_out_ends_the_session_even_for_a_copy_of_the_cookie(api):
    copy = {"Cookie": f"{COOKIE}={sign_in(api, 'operator').cookies[COOKIE]}"}
    api.delete("/api/session")
    assert not api.client.cookies
    assert api.get("/api/session", headers=copy).status_code == 401


def test_a_session_expires(api, clock):
    sign_in(api, "viewer")
    clock.advance(SESSION_S)
    assert api.get("/api/session").status_code == 401


def test_sessions_are_bounded_and_viewers_push_out_only_viewers(api):
    sessions = api.service.sessions
    operator = sessions.open(Role.OPERATOR)
    viewers = [sessions.open(Role.VIEWER) for _ in range(SESSIONS_PER_ROLE + 1)]
    assert [sessions.role_of(each) for each in (operator, *viewers[:2])] == [
        "operator",
        None,
        "viewer",
    ]


def test_a_session_and_its_end_outlast_a_restart_but_not_its_token(api, rig, monkeypatch):
    def roles_after_a_restart():
        with Api(rig) as restarted:
            answers = (restarted.get("/api/session", headers=each) for each in (kept, ended))
            return [answer.json().get("role") for answer in answers]

    ended = {"Cookie": f"{COOKIE}={sign_in(api, 'viewer').cookies[COOKIE]}"}
    api.delete("/api/session")
    kept = {"Cookie": f"{COOKIE}={sign_in(api, 'operator').cookies[COOKIE]}"}
    assert roles_after_a_restart() == ["operator", None]
    monkeypatch.setitem(TOKENS, "operator", "another-token-for-tests")
    assert roles_after_a_restart() == [None, None]


def test_two_realms_on_one_host_share_a_cookie_and_no_session(api, make_rig, tmp_path):
    (tmp_path / "other").mkdir()
    databases = Databases.sqlite(tmp_path / "other")
    with closing(databases), Api(make_rig(databases)) as other:
        other.client.cookies = api.client.cookies.jar

        def roles():
            return [each.get("/api/session").json().get("role") for each in (api, other)]

        sign_in(api, "operator")
        assert roles() == ["operator", None]
        sign_in(other, "viewer")
        assert roles() == ["operator", "viewer"]
        api.delete("/api/session")
        assert roles() == [None, "viewer"]


def test_signing_in_needs_no_store(api, monkeypatch):
    def fail(_):
        raise DatabaseError("MySQL has gone away")

    monkeypatch.setattr(api.engine.store, "save", fail)
    assert sign_in(api, "viewer").status_code == api.get("/api/status").status_code == 200
