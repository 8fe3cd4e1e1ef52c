"""A character comes back as it was, once, and stays."""

from math import inf

import pytest
from sqlalchemy import text

from realmctl.setup import first_request
from reconciler.engine.transport.link import Parcel
from reconciler.model.memory import Memory
from reconciler.plan.safety.restoring import CannotRestore, NothingToRestore
from reconciler.store import memories, reads
from tests.support.undoing import (
    LENIENT,
    begin,
    brannoc,
    ended,
    last_restore,
    likeness,
    listed,
    restored,
    suspend,
)

LETTER = ("it's 'NULL', \\ {} 🙂", "NULL")
HELLO = Memory(5.0, "whisper", "Zaku", "Zaku said hello")


def live_a_little(rig):
    world = rig.world
    rig.apply(brannoc())
    world.add_human("Zaku")
    world.guild("Night Watch", "Zaku", "Brannoc")
    world.befriend("Zaku", "Brannoc")
    world.befriend("Brannoc", "Zaku")
    world.give_item("Brannoc", 2589, 7)
    world.player("Brannoc").money = 123_456
    letter = {"id": 1, "receiver": world.guid("Brannoc"), "subject": LETTER[0], "body": LETTER[1]}
    rig.databases.insert("mail", letter)
    with rig.store.database.writing() as db:
        memories.remember(db, [("Brannoc", HELLO)])
        memories.grow_fonder(db, "Brannoc", "Zaku", 0.5, "a friend", 5.0)


def mind(rig):
    with rig.store.reading() as db:
        return (
            memories.recall(db, "Brannoc", 9, kinds=["whisper"]),
            memories.relationships_of(db, "Brannoc", None),
            reads.profiles(db, ["Brannoc"]),
        )


def erased(rig):
    """On a suspended realm whose file wants it back."""
    rig.apply(brannoc("deleted"))
    suspend(rig)
    rig.declare(brannoc())


def copies(rig):
    return [row["name"] for row in rig.rows.values() if row["name"].startswith("Brannoc")]


def test_an_erased_identity_comes_back_whole(rig):
    live_a_little(rig)
    rig.apply(brannoc("offline"))
    before = likeness(rig), mind(rig)
    assert before[0]["money"] == 123_456 and before[0]["guild"] and len(before[0]["friends"]) == 2
    assert before[0]["items"] and before[0]["mail"] == [LETTER] and before[1][0] == [HELLO]
    rig.apply(brannoc("deleted"))
    assert copies(rig) == [] and mind(rig) == ([], [], {})

    with pytest.raises(CannotRestore, match=r"(?s)has Brannoc deleted.*1\. realmctl suspend"):
        begin(rig)
    suspend(rig)
    rig.declare(brannoc())
    entry = restored(rig, "brannoc")
    assert (entry.state, entry.detail, entry.actor) == ("succeeded", None, "test")
    assert (likeness(rig), mind(rig)) == before and not rig.online

    rig.store.resume("test", rig.clock())
    assert [action.kind for action in rig.diff().actions] == ["login"]
    rig.converge()
    assert rig.online == {"Brannoc"} and copies(rig) == ["Brannoc"]
    with pytest.raises(NothingToRestore, match="has lost nothing"):
        begin(rig)


def test_lost_levels_come_back_with_what_it_had_unsaved_and_the_friends_made_since(rig):
    live_a_little(rig)
    rig.apply(brannoc(level=6))
    assert rig.world.player("Brannoc").level == 6
    assert [(each.loss, each.level) for each in listed(rig)] == [("de-levelled", 30)]
    rig.world.player("Brannoc").money = 1
    rig.world.add_human("Mira")
    rig.world.befriend("Mira", "Brannoc")
    with pytest.raises(CannotRestore, match=r"(?s)down from level 30.*`level: 30`"):
        begin(rig)

    suspend(rig)
    rig.declare(brannoc())
    assert restored(rig).state == "succeeded"
    now = likeness(rig)
    assert (now["level"], now["money"], len(now["friends"])) == (30, 123_456, 3) and now["guild"]
    assert [(each.loss, each.level) for each in listed(rig)] == [
        ("replaced", 6),
        ("de-levelled", 30),
    ]
    assert mind(rig)[0] == [HELLO]
    assert [action.kind for action in rig.diff().actions] == ["login"]


def test_a_retired_identity_comes_back_as_it_is(rig):
    rig.apply(brannoc())
    rig.apply(brannoc("retired"))
    rows = rig.rows
    with pytest.raises(CannotRestore, match="has Brannoc retired"):
        begin(rig)
    rig.apply(brannoc())
    assert rig.plan.blocked and restored(rig).state == "succeeded"
    rig.converge()
    assert rig.online == {"Brannoc"} and rig.rows.keys() == rows.keys()


def test_out_of_the_file_it_needs_no_suspension_and_stays_offline(rig):
    rig.apply(brannoc())
    rig.apply(brannoc("deleted"))
    rig.apply(LENIENT)
    assert "stays offline" in begin(rig).notes[0]
    rig.until(lambda: ended(rig))
    rig.apply(brannoc())
    assert rig.online == {"Brannoc"} and len(rig.journal(kinds=["create"])) == 2


def test_the_loop_makes_no_namesake_while_a_restore_is_under_way(rig):
    rig.apply(brannoc())
    erased(rig)
    rig.world.faults.commit_delay = 8
    begin(rig)
    rig.store.resume("test", rig.clock())
    rig.run(4)
    assert rig.plan.notes == ["Brannoc is being restored"] and not rig.plan.actions
    rig.until(lambda: rig.online == {"Brannoc"})
    assert copies(rig) == ["Brannoc"] and len(rig.journal(kinds=["create"])) == 2


def test_a_namesake_that_the_loop_made_gives_way_only_to_a_named_backup(rig):
    live_a_little(rig)
    rig.apply(brannoc("deleted"))
    rig.apply(brannoc())
    (backup,) = listed(rig)
    with pytest.raises(CannotRestore, match=f"(?s)taken by a new character.*--backup {backup.id}"):
        begin(rig)
    assert restored(rig, backup=backup.id).state == "succeeded"
    assert likeness(rig)["money"] == 123_456 and mind(rig)[0] == [HELLO] and len(listed(rig)) == 2


def test_a_taken_name_and_a_full_account_lose_nothing(rig):
    rig.apply(brannoc())
    account = rig.bots["Brannoc"].account
    erased(rig)
    rig.world.add_human("Brannoc")
    with pytest.raises(CannotRestore, match="taken by a character that isn't realmctl's"):
        begin(rig)
    rig.world.command("character erase Brannoc")
    for letter in "abcdefghij":
        rig.world.add_character(f"Mul{letter}", account)
    rig.run(1)
    with pytest.raises(CannotRestore, match="is full"):
        begin(rig)
    assert rig.bots == {} and not rig.journal(kinds=["restore"])
    rig.world.command("character erase Mula")
    rig.run(1)
    assert restored(rig).state == "succeeded" and rig.bots["Brannoc"].account == account


def test_a_name_that_is_taken_as_it_loads_leaves_no_copy_and_keeps_the_backup(rig):
    rig.apply(brannoc())
    erased(rig)
    begin(rig)
    rig.until(lambda: rig.engine._control.session.ledger.inventory.restoring["Brannoc"].load)
    theirs = rig.world.add_human("Brannoc")
    rig.until(lambda: ended(rig))
    entry = last_restore(rig)
    assert entry.state == "failed" and "was taken" in entry.detail
    assert list(rig.rows) == [theirs] and rig.bots == {} and len(listed(rig)) == 1


def test_a_character_that_was_let_go_and_renamed_is_not_copied(rig):
    rig.apply(brannoc())
    rig.apply(brannoc("retired"))
    rig.apply(LENIENT)
    with rig.store.database.writing() as db:
        db.execute(text("UPDATE characters SET name = 'Other'"))
    with pytest.raises(CannotRestore, match="still in the database, as Other"):
        begin(rig)


def crash_engine(rig):
    rig.kill_engine()
    rig.start_engine()


def crash_worldserver(rig):
    workdir = rig.world.world.setup.workdir
    rig.world.crash()
    # Or a crash soon after a start would be blamed on the script, which would stop calling.
    first_request.remove(first_request.signs_in(workdir))
    rig.clock.advance(2)
    rig.world.start()


def reload_ale(rig):
    """As `realmctl ale reload` does: once no request is in flight."""
    link = rig.engine.link
    link.post(Parcel({"id": f"reload {rig.clock()}", "kind": "reload", "ttl_ms": 9000}, None, inf))


def step_of(rig):
    """Changes whenever something is stored, sent, taken or saved."""
    ledger = rig.engine._control.session.ledger
    job = ledger.inventory.restoring.get("Brannoc")
    sent = tuple((op.message["kind"], op.state) for op in ledger.operations.values())
    return job and (job.stage, bool(job.load), sent, len(rig.rows), bool(rig.online))


@pytest.mark.parametrize("crash", [crash_engine, crash_worldserver, reload_ale])
def test_a_crash_at_every_step_leaves_one_whole_character(rig, crash):
    live_a_little(rig)
    rig.apply(brannoc("offline"))
    before = likeness(rig), mind(rig)
    rig.apply(brannoc(level=6))
    suspend(rig)
    rig.declare(brannoc())
    rig.world.faults.commit_delay = 1
    begin(rig)
    crashed_at, deadline = set(), rig.clock() + 400
    while step := step_of(rig):
        if step not in crashed_at:
            crashed_at.add(step)
            crash(rig)
        rig.tick()
        assert len(copies(rig)) <= 1 and rig.clock() < deadline, step
    rig.run(3)
    assert copies(rig) == ["Brannoc"] and last_restore(rig).state == "succeeded"
    assert (likeness(rig), mind(rig)) == before
    assert {step[0] for step in crashed_at} == {"clear", "reserve", "load", "rejoin"}
