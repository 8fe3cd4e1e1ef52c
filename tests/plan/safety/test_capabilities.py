"""What the connected script can't do shows as blocked, and the rest goes on."""

from reconciler.render.plan import plan_text

ULLA = "identities: {Ulla: {race: human, class: rogue, guild: Ironbound}}"


def test_a_step_that_an_older_script_lacks_is_blocked_until_it_is_upgraded(rig, monkeypatch):
    exchange = rig.start_engine().link.exchange

    def as_an_older_script(*arguments, events=(), **more):
        for hello in (event for event in events if event["kind"] == "hello"):
            hello["ops"].remove("guild")
        return exchange(*arguments, events=events, **more)

    rig.world.add_human("Zaku")
    rig.world.guild("Ironbound", "Zaku")
    with monkeypatch.context() as patch:
        patch.setattr(rig.engine.link, "exchange", as_an_older_script)
        rig.apply(ULLA)
        rig.run(5)
    assert rig.online == {"Ulla"} and rig.world.player("Ulla").guild is None
    assert rig.condition("Stalled")["reason"] == "Blocked"
    shown = plan_text(rig.diff())
    assert "has no `guild` operation" in shown and "realmctl bridge install" in shown

    rig.world.restart()
    rig.until(lambda: "Ulla" in rig.online and rig.world.player("Ulla").guild)
    rig.converge()
    assert rig.plan.converged
