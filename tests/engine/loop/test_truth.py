"""What goes wrong shows: in the status, the journal and a notice. What isn't known is unknown."""

from dataclasses import dataclass

import pytest
from sqlalchemy import text

from reconciler.database import DatabaseError
from reconciler.engine.loop.dispatch import Dispatch
from reconciler.engine.notify import Notifier
from reconciler.engine.operations.base import Declined
from reconciler.engine.operations.guild import GuildHandler
from reconciler.engine.operations.outfit import OutfitHandler
from reconciler.engine.report.status import Finding
from reconciler.engine.residents.lane import scene_of
from reconciler.model.actions import Action
from reconciler.model.journal import timestamp
from reconciler.model.problems import Revision
from reconciler.store.changes import Changes
from reconciler.store.lock import Lock, LockHeld
from tests.support.commands import on_rig, realmctl
from tests.support.http import Api
from tests.support.rig import DRAINING

__all__ = ["on_rig", "realmctl"]

PAIR = f"version: 1\n{DRAINING}pools: {{horde: {{persistent: 2}}}}\n"
ULLA = "identities: {Ulla: {race: orc, class: rogue, %s}}\n"


def notices_of(rig):
    notifier = Notifier(rig.engine or rig.start_engine(), "")

    def since_last_asked():
        told = [notifier._notices.get() for _ in range(notifier._notices.qsize())]
        return [notice["event"] for notice in told if notice["event"] != "applied"]

    return since_last_asked


def incidents(rig):
    kinds = ["outage", "crash", "source", "fault", "control", "unplanned_logout"]
    return [f"{entry.kind} {entry.state}" for entry in rig.journal(kinds=kinds)]


def test_a_dead_worldserver_s_counts_are_unknown_everywhere(rig, on_rig, tmp_path):
    (tmp_path / "pair.yaml").write_text(PAIR)
    rig.apply(PAIR)
    rig.world.crash()
    last_seen = rig.engine.link.heard_at
    rig.run(24, 2)
    with Api(rig) as api:
        metrics = api.get("/metrics").text
        answers = [api.get(f"/api/{route}", "viewer").json() for route in ("status", "plan")]
    assert "realmctl_online_unknown 1" in metrics and "realmctl_pool_online{" not in metrics
    assert "realmctl_online{" not in metrics and "realmctl_last_seen_timestamp_seconds" in metrics
    for _ in ("with the service", "and after it"):
        answers.append(on_rig("status", "--format", "json").json)
        diff = on_rig("diff", tmp_path / "pair.yaml")
        assert diff.code == 1 and "as declared" not in diff.out
        assert "Unknown: who is online" in diff.out and "last seen 2027-01-04 12:0" in diff.out
        assert "unknown" in on_rig("status").out
        rig.stop_engine()
    for answer in answers:
        assert answer["pools"]["horde/persistent"] == {"target": 2, "online": None, "saved": 2}
        assert not answer.get("converged")
    assert {answer["unknown"]["last_seen"] for answer in answers} == {timestamp(last_seen)}


def test_with_no_service_the_rows_are_believed_while_the_uptime_is_kept(rig):
    rig.apply(PAIR)
    rig.stop_engine()
    rig.run(1300, 650)
    assert rig.diff().converged
    rig.world.crash()
    rig.clock.advance(800)
    assert "uptime" in rig.diff().unseen.why and not rig.diff().converged


@pytest.mark.parametrize(
    "stop,down_s,journal,told",
    [
        ("crash", 40, ["outage failed", "crash failed", "outage succeeded"], "outage"),
        ("crash", 2, ["crash failed", "crash succeeded"], "crash"),
        ("stop", 40, ["outage failed", "outage succeeded"], "outage"),
        ("stop", 2, [], None),
    ],
)
def test_an_outage_or_a_crash_is_told_once_and_again_when_over(rig, stop, down_s, journal, told):
    notices = notices_of(rig)
    rig.apply(PAIR)
    # Even the goodbye of one that shuts down is lost.
    rig.transport.handler = lambda _: None
    getattr(rig.world, stop)()
    rig.transport.handler = rig.answer
    rig.run(down_s, 2)
    rig.world.start()
    rig.run(2)
    rig.converge()
    assert incidents(rig) == journal and notices() == ([told, "resolved"] if told else [])


def test_an_outage_is_not_told_again_by_the_next_controller(rig):
    rig.apply(PAIR)
    rig.world.crash()
    rig.run(24, 4)
    rig.stop_engine()
    notices = notices_of(rig)
    rig.run(80, 20)
    rig.world.start()
    rig.converge()
    assert notices() == ["resolved"] and incidents(rig)[1:] == ["crash failed", "outage succeeded"]


def test_a_broken_commit_a_death_and_a_kick_are_journalled(rig):
    rig.world.add_human("Zaku", online=True)
    notices = notices_of(rig)
    rig.apply(PAIR + "protected: [Zaku]")
    for _ in range(2):
        rig.engine.reject(Revision("bad", "Ana", "typo"), Finding("Invalid", "realm.yaml:3:1: no"))
        rig.run(1)
    rig.engine.offer(rig.desired)
    rig.run(1)
    assert notices() == ["source", "resolved"]
    assert rig.journal(kinds=["source"])[0][7:10] == ("bad", "Ana", "typo")
    rig.world.kill("Zaku")
    rig.world.logout(kicked := min(rig.online))
    rig.run(3)
    assert notices() == ["protected_died", "resolved"]
    assert [entry.name for entry in rig.journal(kinds=["unplanned_logout"])] == [kicked]


def test_a_death_is_not_acknowledged_until_it_is_stored(rig, monkeypatch):
    rig.apply("")
    notices = notices_of(rig)
    died = {"kind": "protected_died", "who": [9, 9, "Zaku", 1, 0, 12, 2, 0]}
    batch = {"protocol": 1, "boot": "another", "seq": 1, "events": [died]}

    def fail(*_):
        raise DatabaseError("the commit failed")

    monkeypatch.setattr("bridge.ale_routes._LOOKS", 1)
    with Api(rig) as api:
        with monkeypatch.context() as patch:
            patch.setattr(Changes, "save", fail)
            for _ in range(2):
                assert api.post("/api/bridge/ale/event", "bridge", json=batch).status_code == 503
                rig.engine.step()
        assert rig.status["online"] == {"bots": None, "humans": None} and rig.plan.unseen
        rig.clock.advance(3)
        rig.engine.step()
        assert api.post("/api/bridge/ale/event", "bridge", json=batch).status_code == 200
    assert incidents(rig) == ["control failed", "control succeeded", "fault failed"]
    assert notices() == ["stalled", "protected_died"]


def test_a_held_change_silences_no_resident(rig):
    rig.apply(ULLA % "state: online" + "pools: {horde: {persistent: 1}}")
    rig.apply(ULLA % "state: deleted")
    scene = rig.engine.call(lambda session: scene_of(session, "Ulla"))
    rig.tick()
    assert rig.plan.hold and scene.result(0).bot.name == "Ulla"


def test_an_edit_reaches_a_paused_identity(rig):
    rig.world.add_human("Zaku", race=2, online=True)
    rig.apply(ULLA % "state: paused, recruitable_by: anyone")
    rig.apply(ULLA % "state: paused, recruitable_by: nobody")
    rig.world.invite("Zaku", "Ulla")
    rig.run(2)
    assert rig.world.player("Ulla").group is None


def test_a_step_that_keeps_failing_shows_and_holds_up_no_other(rig, monkeypatch):
    start = OutfitHandler.start

    def refused(handler, action, batch):
        send = start(handler, action, batch)
        return send._replace(message=send.message | {"build": None})

    monkeypatch.setattr(OutfitHandler, "start", refused)
    rig.world.add_human("Zaku", race=2)
    rig.world.guild("Warband", "Zaku")
    rig.declare(ULLA % "guild: Warband")
    rig.until(lambda: rig.condition("Stalled")["reason"] == "ActionFailing", 60)
    assert rig.world.player("Ulla").guild.name == "Warband" and "Ulla" in rig.status["setbacks"]
    assert rig.journal(name="Ulla", kinds=["move"])[0].state == "succeeded"


@dataclass(frozen=True, slots=True)
class Juggle(Action):
    kind = "juggle"


def test_an_action_with_no_handler_fails_aloud(rig):
    rig.apply("")
    desired = rig.desired
    juggle = [Juggle("Ulla", "Ulla", None, "it may")]
    rig.engine.call(lambda session: Dispatch(session, desired, juggle, 0).run())
    rig.tick()
    [entry] = rig.journal(kinds=["juggle"])
    assert entry.state == "failed" and "handles Juggle" in entry.detail


def test_a_step_that_never_starts_does_not_spin_in_silence(rig, monkeypatch):
    monkeypatch.setattr(GuildHandler, "start", lambda *_: Declined())
    rig.world.add_human("Zaku", race=2)
    rig.world.guild("Warband", "Zaku")
    rig.declare(ULLA % "guild: Warband")
    rig.run(70, 1)
    assert "can't start as planned" in rig.condition("Stalled")["message"]


def test_a_controller_that_lost_its_lock_names_no_wrong_holder(mysql_rig):
    rig = mysql_rig
    lock = rig.start_engine()._control.session.ledger.lock
    with rig.game.characters.writing() as db:
        db.execute(text(f"KILL {lock.connection_id}"))
    adopting = Lock(rig.store.database)
    rig.run(4, 2)
    assert "active on this realm: unknown" in rig.condition("Stalled")["message"]
    adopting.release()
    rig.tick(2)
    with pytest.raises(LockHeld, match="a connection that this controller has lost"):
        Lock(rig.store.database, "test 1")
