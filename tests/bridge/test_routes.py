"""Reading, steering and probing a service."""

import hmac

import pytest
from prometheus_client.parser import text_string_to_metric_families

from bridge.probe_routes import STUCK_AFTER_S
from reconciler.database import DatabaseError
from reconciler.render.plan import plan_json
from tests.support.http import WEBHOOK_SECRET

POOL = "pools: {horde: {persistent: 3}}"


def read(api, path, **params):
    answer = api.get(f"/api/{path}", "viewer", params=params)
    assert answer.status_code == 200, answer.text
    return answer.json()


def metrics(api):
    families = text_string_to_metric_families(api.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}


def test_a_plan_is_paged_and_waits_while_suspended(api, rig):
    assert api.get("/api/plan", "viewer").status_code == 404
    api.post("/api/suspend", "operator")
    rig.declare(POOL)
    rig.run(3)
    whole, page = read(api, "plan"), read(api, "plan", limit=2, offset=3)
    assert whole == plan_json(rig.diff()) | {"mode": "simulation", "total": 6}
    assert (page["actions"], page["total"]) == (whole["actions"][3:5], 6)
    assert metrics(api)["realmctl_queue_depth",] == 6
    api.post("/api/resume", "operator")
    rig.converge()
    assert read(api, "status")["pools"]["horde/persistent"]["online"] == 3


def test_the_journal_is_filtered_and_paged_both_ways(api, rig):
    rig.apply(POOL)
    ids = [entry.id for entry in rig.journal(kinds=["create", "login"])]

    def page(**params):
        found = read(api, "journal", kind=["Create", "login"], **params)
        return [entry["id"] for entry in found["entries"]], found["more"]

    assert page(limit=5) == (ids[-5:], True)
    assert page(before=ids[-5]) == (ids[:-5], False)
    assert page(after=0, limit=5) == (ids[:5], True)
    assert page(since="2030-01-01T00:00:00") == page(until="2020-01-01T00:00:00Z") == ([], False)
    name = min(rig.online)
    assert {e["name"] for e in read(api, "journal", name=name.upper())["entries"]} == {name}
    first, *rest = read(api, "events")["events"]
    assert rest and read(api, "events", after=first["id"])["events"] == rest


def test_an_approval_lets_a_held_change_through(api, rig):
    bot = "identities: {Brannoc: {race: dwarf, class: warrior, state: %s}}"
    rig.apply(bot % "online")
    rig.declare(bot % "deleted")
    rig.until(lambda: rig.status["held"])
    held = read(api, "plan")["id"]
    answer = api.post("/api/approve", "operator", json={"id": held.upper()})
    assert answer.json() == {"approved": held, "waiting_for": held}
    rig.until(lambda: not rig.rows)


def signed(body, secret=WEBHOOK_SECRET):
    return hmac.new(secret.encode(), body, "sha256").hexdigest()


PUSH = b'{"ref": "refs/heads/main"}' + b" " * 100_000
SIGNATURES = {
    "GitHub": ({"X-Hub-Signature-256": f"sha256={signed(PUSH)}"}, 200),
    "Gitea": ({"X-Gitea-Signature": signed(PUSH)}, 200),
    "another body": ({"X-Gitea-Signature": signed(b"{}")}, 401),
    "another secret": ({"X-Hub-Signature-256": f"sha256={signed(PUSH, 'other')}"}, 401),
    "not ASCII": ({"X-Gitea-Signature": b"\xc3\xa9"}, 401),
}


@pytest.mark.parametrize("headers,status", SIGNATURES.values(), ids=list(SIGNATURES))
def test_only_a_signed_webhook_reloads(api, rig, headers, status):
    assert api.post("/api/webhook", content=PUSH, headers=headers).status_code == status
    assert rig.engine.reload_asked.is_set() == (status == 200)


def test_metrics_count_the_realm_and_name_no_character(api, rig):
    rig.apply(POOL)
    found = metrics(api)
    assert found["realmctl_pool_online", "horde/persistent"] == 3
    assert found["realmctl_journal_entries_total", "login", "succeeded"] == 3
    assert found["realmctl_passes_total",] == found["realmctl_pass_duration_seconds_count",] > 0
    assert found["realmctl_world_tick_seconds",] > 0
    assert not any(name in api.get("/metrics").text for name in rig.online)


def test_health_follows_the_loop_and_its_tasks(api, rig, clock):
    clock.advance(STUCK_AFTER_S + 1)
    assert api.get("/healthz").status_code == 503
    rig.tick()
    assert api.get("/healthz").status_code == api.get("/readyz").status_code == 200
    api.service.dead_task = "source"
    assert api.get("/healthz").json()["message"] == "the source task has died"


def test_without_its_lock_it_is_alive_and_not_ready(api, rig):
    def lose(_):
        raise DatabaseError("MySQL has gone away")

    rig.engine.call(lose)
    rig.tick()
    assert (api.get("/healthz").status_code, api.get("/readyz").status_code) == (200, 503)
    assert metrics(api)["realmctl_pass_errors_total",] == 1
    assert api.post("/api/ale/operator", "operator", json={"kind": "reload"}).status_code == 503
    assert api.get("/api/bridge/ale/poll?protocol=1&boot=b", "bridge").status_code == 200
