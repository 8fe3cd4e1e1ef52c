"""The commands that explain and steer, and their exit statuses."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from realmctl.commands.times import past, upcoming
from reconciler.model.errors import RealmctlError
from tests.support.commands import TOKENS, free_port
from tests.support.rig import DRAINING

REALM = f"""version: 1
{DRAINING}realm: {{timezone: UTC}}
pools:
  horde:
    temporary: 12
identities:
  Ulla: {{race: orc, class: rogue, level: 30}}
"""


def write(text):
    Path("realm").mkdir(exist_ok=True)
    Path("realm/realm.yaml").write_text(text, encoding="utf-8")


@pytest.fixture
def converged(rig, on_rig):
    write(REALM)
    rig.apply(REALM)
    return on_rig


def test_validate_reports_every_error_with_its_place(realmctl):
    write("version: 1\npools:\n  horde: {temporary: 9999}\nprotcted: [Zaku]\n")
    ran = realmctl("validate")
    assert ran.code == 2 and not ran.out
    assert "realm.yaml:3:22: " in ran.err and "realm.yaml:4:1: " in ran.err
    assert "did you mean 'protected'?" in ran.err
    errors = realmctl("validate", "--format", "json").json["errors"]
    assert [error["line"] for error in errors] == [3, 4]
    write(REALM)
    assert realmctl("validate").code == 0


def test_diff_summarises_each_pool_and_totals_the_plan(rig, converged):
    assert converged("diff").code == 0 and "No changes" in converged("diff").out
    rig.apply(REALM.replace("temporary: 12", "temporary: 9"))
    write(REALM.replace("temporary: 12", "temporary: 14").replace("level: 30", "level: 40"))
    ran = converged("diff")
    assert ran.code == 1 and "SIMULATION" in ran.err
    assert "horde/temporary 9 → 14: 3 logins, 2 new" in ran.out
    assert "  ~ update  Ulla  # edited in the realm file\n        level: 30 → 40" in ran.out
    assert ran.out.endswith("1 update, 5 login, 2 create. About 1 s, at one step every 20 ms.\n")


def test_diff_as_json_has_the_contract_s_fields(on_rig):
    write(REALM)
    plan = on_rig("diff", "--format", "json").json
    assert len(plan["id"]) == 12 and plan["revision"] and plan["held"] is False and plan["notes"]
    steps = [(each["kind"], each["name"], each["pool"]) for each in plan["actions"]]
    assert steps[:2] == [("create", "Ulla", None), ("login", "Ulla", None)]
    assert {pool for *_, pool in steps[2:]} == {"horde/temporary"} and len(steps) == 26
    assert all(each["reason"] for each in plan["actions"])


def test_diff_as_markdown_keeps_an_operator_s_words_inside_the_fence(converged):
    write(REALM.replace("level: 30", 'level: 30, background: "``` <b>@all</b>\\n# big"'))
    lines = converged("diff", "--format", "markdown").out.splitlines()
    opened, closed = lines.index("````diff"), lines.index("````")
    assert [i for i, line in enumerate(lines) if "@all" in line] == [opened + 2] == [closed - 1]
    assert lines[opened + 1].startswith("~ update")


def test_diff_at_previews_a_window_across_midnight(converged):
    window = "{target: 12, schedule: [{days: [fri], from: '22:00', to: '01:00', target: 15}]}"
    write(REALM.replace("temporary: 12", f"temporary: {window}"))
    codes = [converged("diff", "--at", at).code for at in ("fri 21:59", "Sat 0:30", "sun 00:30")]
    assert codes == [0, 1, 0]
    assert "is not a time" in converged("diff", "--at", "soon").err


def test_a_blocked_identity_gives_2_and_the_rest_is_still_planned(rig, on_rig):
    rig.world.add_human("Ulla")
    write(REALM)
    ran = on_rig("diff")
    assert ran.code == 2 and "Blocked: Ulla" in ran.out and "12 new" in ran.out


def test_a_held_change_gives_3_and_the_exact_command(rig, converged):
    rig.stop_engine()
    write(REALM.replace("temporary: 12", "temporary: 2"))
    id_ = converged("diff", "--format", "json").json["id"]
    for command in ("diff", "apply"):
        ran = converged(command)
        assert ran.code == 3 and "10 of 13" in ran.out and f"realmctl approve {id_}" in ran.out
    assert converged("approve", "nonsense").code == 2
    assert converged("approve", id_.upper()).code == 0
    assert converged("diff").code == 1


def test_apply_does_nothing_unless_it_is_agreed_to(rig, on_rig, monkeypatch):
    write(REALM)
    monkeypatch.setattr("click.termui.visible_prompt_func", lambda _: "n")
    ran = on_rig("apply")
    assert ran.code == 2 and "--yes" in ran.err and not rig.store.exists()


def test_apply_with_nothing_to_do_needs_no_worldserver_and_records_the_revision(rig, converged):
    rig.stop_engine()
    write(REALM + "rotation: {percent: 5}\n")
    revision = converged("diff", "--format", "json").json["revision"]
    assert converged("apply").code == 0
    assert converged("status", "--format", "json").json["revision"] == revision


def test_apply_that_runs_out_of_time_gives_1_and_says_what_it_waited_for(on_rig):
    write(REALM)
    ran = on_rig("apply", "--yes", "--timeout", "0.3")
    assert ran.code == 1 and "AzerothAI.Url" in ran.err


def test_a_second_apply_gives_2_and_names_the_holder(converged):
    ran = converged("apply", "--yes")
    assert ran.code == 2 and "another controller is active on this realm: test 1" in ran.err


@pytest.mark.parametrize("running", [True, False])
def test_status_with_and_without_a_service(rig, converged, running):
    if not running:
        rig.stop_engine()
    status = converged("status", "--format", "json").json
    assert (status["mode"], status["converged"]) == ("simulation", True)
    assert status["pools"]["horde/temporary"] == {"target": 12, "online": 12, "saved": 12}
    assert {each["type"]: each["status"] for each in status["conditions"]} == {
        **dict.fromkeys(("Reconciling", "Stalled", "ControlPlaneFault"), False),
        "Ready": True,
        "SourceValid": True,
        "BridgeConnected": running,
    }
    text = converged("status").out
    assert text.startswith("SIMULATION") and ("saved rows" in text) != running


def test_every_reader_works_on_a_realm_that_was_never_touched(rig, on_rig):
    rig.world.add_human("Zaku")
    assert on_rig("status", "--format", "json").json["revision"] is None
    assert on_rig("journal")[:2] == (0, "")
    assert "not realmctl's" in on_rig("why", "zaku").out
    assert "Westfall" in on_rig("zones").out
    assert on_rig("day", "Zaku").code == on_rig("profile", "Zaku").code == 2
    assert not rig.store.exists()


def test_the_journal_filters(rig, converged):
    def entries(*options):
        return converged("journal", "--format", "json", *options).lines

    everything = entries()
    assert {"time", "actor", "revision", "kind", "name", "state", "reason"} <= set(everything[0])
    assert [each["time"] for each in everything] == sorted(each["time"] for each in everything)
    logins = entries("--name", "ULLA", "--kind", "login")
    assert [(each["state"], each["after"]) for each in logins] == [
        ("pending", {"online": True}),
        ("succeeded", {"online": True}),
    ]
    assert entries("-n", "3") == everything[-3:]
    assert entries("--revision", "te") == everything and not entries("--revision", "%")
    assert entries("--since", "2027-01-03") == everything and not entries("--until", "2027-01-03")
    assert "move" not in {each["kind"] for each in entries("--no-routine")}


def test_journal_follow_prints_what_comes_later(rig, converged, monkeypatch):
    def meanwhile(_):
        if rig.journal(kinds=["suspend"]):
            raise KeyboardInterrupt
        rig.store.suspend("cli:test", rig.clock())

    monkeypatch.setattr("realmctl.commands.status.time.sleep", meanwhile)
    lines = converged("journal", "-n", "1", "--follow").out.splitlines()
    assert len(lines) == 2 and "suspend" in lines[1]


def test_routine_entries_expire_and_the_rest_are_kept(rig, converged):
    before, began = rig.journal(routine=False), rig.clock()
    rig.skip(8 * 86_400)
    assert rig.journal(until=began) == before


def test_why_says_whose_it_is_which_line_wants_it_and_what_it_waits_for(rig, converged):
    assert converged("suspend").code == 0
    rig.run(1)
    rig.world.logout("Ulla")
    rig.run(2)
    text = converged("why", "ulla").out
    for part in ("an identity, made by realmctl", "a.yaml:8:3", "realmctl resume", "login: its"):
        assert part in text
    assert "login succeeded" in text
    pooled = converged("why", min(rig.online), "--format", "json").json
    assert (pooled["pool"], pooled["wanted_by"]) == ("horde/temporary", "a.yaml:6:5")
    assert "did you mean Ulla?" in converged("why", "Ula").err
    assert converged("resume").code == 0
    rig.until(lambda: "Ulla" in rig.online)


def test_day_and_profile_show_what_is_stored(rig, converged):
    day = converged("day", "Ulla", "--format", "json").json
    assert day["date"] == "2027-01-04" and [s["hour"] for s in day["slots"]] == list(range(24))
    assert day["slots"][12]["zone_id"] == rig.world.player("Ulla").zone
    profile = converged("profile", "Ulla", "--format", "json").json
    assert (profile["version"], profile["level"]) == (2, 30)


def test_a_database_that_is_down_is_named_with_its_fix_and_no_password(realmctl, monkeypatch):
    write(REALM)
    address = f"127.0.0.1;{free_port()};acore;hunter2;acore_"
    settings = {"REALMCTL_AUTH_DB": address + "auth", "REALMCTL_CHARACTERS_DB": address + "chars"}
    for name, value in (settings | TOKENS).items():
        monkeypatch.setenv(name, value)
    for command in ("diff", "apply", "serve", "status", "journal", "suspend"):
        ran = realmctl(command)
        assert ran.code == 2 and "acore_chars" in ran.err and "hunter2" not in ran.err
        assert "start MySQL, or correct the address in REALMCTL_CHARACTERS_DB" in ran.err


def test_a_fault_of_our_own_gives_2_not_the_1_that_means_changes(on_rig, monkeypatch):
    write(REALM)
    monkeypatch.setattr("reconciler.engine.state.observe.plan", None)
    assert on_rig("diff").code == 2
    assert on_rig("no-such-command").code == 2


MONDAY_NOON = datetime(2027, 1, 4, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "read,text,hours",
    [
        (upcoming, "13:00", 1),
        (upcoming, "11:00", 23),
        (upcoming, "Monday 11:00", 167),
        (upcoming, "2027-01-05 12:00", 24),
        (upcoming, "2027-01-04T12:00+01:00", -1),
        (past, "120m", -2),
        (past, "1D", -24),
    ],
)
def test_times_as_people_type_them(read, text, hours):
    assert read(text, MONDAY_NOON) == MONDAY_NOON.timestamp() + hours * 3600


@pytest.mark.parametrize("text", ["", "25:00", "someday 12:00", "01/02/2027"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(RealmctlError, match="is not a time"):
        upcoming(text, MONDAY_NOON)


def test_why_and_status_tell_of_a_hold_with_and_without_a_service(rig, converged):
    rig.apply(REALM.replace("level: 30", "state: deleted"))
    command = f"realmctl approve {rig.plan.id}"
    assert f"delete: held until `{command}`" in converged("why", "Ulla").out
    rig.stop_engine()
    assert command in converged("why", "Ulla").out and command in converged("status").out
    assert not converged("status", "--format", "json").json["converged"]
