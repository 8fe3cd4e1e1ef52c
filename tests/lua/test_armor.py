"""Plot armor, and what is reported when it is bypassed."""

from simulator import combat, factory
from tests.support.peer import NAME

PATHS = ["direct", "melee", "spell", "periodic", "instakill", "environment"]


def survives(stage, name):
    stage.server.hit(name, 1_000_000)
    return stage.server.player(name).alive


def test_a_lethal_hit_leaves_one_health_on_every_path(stage):
    server = stage.server
    for name in ("Zaku", "Rival", "Mortal"):
        server.add_human(name, online=True)
    stage.bot("Brannoc")
    stage.ok("protect", names=["Zaku", "Brannoc"])
    for name in ("Zaku", "Brannoc"):
        player = server.player(name)
        for path in PATHS:
            for attacker in (None, "Rival"):
                player.health = 50
                server.hit(name, 50, path, by=attacker)
                assert (player.alive, player.health) == (True, 1)
        player.health = 50
        server.hit(name, 49)
        server.hit(name, 1)
        assert player.health == 1
    assert not survives(stage, "Mortal")
    stage.run(10, step=0.5)
    assert [(hit["who"][NAME], hit["damage"]) for hit in stage.peer.of("armor")] == [
        ("Zaku", 50),
        ("Brannoc", 50),
    ]
    assert [event["kind"] for event in stage.events_of(lambda: survives(stage, "Zaku"))] == [
        "armor"
    ]
    stage.ok("protect", names=[])
    assert not survives(stage, "Zaku")


def test_a_creature_with_a_protected_player_s_guid_is_not_protected(stage):
    stage.server.add_human("Zaku", online=True)
    stage.ok("protect", names=["Zaku"])
    zaku = stage.server.player("Zaku")
    ogre = factory.creature_near(zaku, "Zaku")
    combat.deal_damage(zaku, ogre, 1000)
    assert (ogre.guid, ogre.alive) == (zaku.guid, False)


def test_names_match_in_any_letter_case_and_outlast_a_restart(start):
    stage = start(config={"AzerothAI.ProtectedCharacter": "éLODIE"})
    server, protected = stage.server, ["Zaku", "Élodie", "Ёжик"]
    for name in [*protected, "Mortal"]:
        server.add_human(name)
    stage.ok("protect", names=["Mortal"])
    stage.ok("protect", names=["zAKU", "ёЖИК"])
    stage.peer.down = True
    saved = server.workdir / "azerothai_1_protected.txt"
    as_saved = saved.read_bytes()
    for content in (as_saved, b"\xef\xbb\xbf" + as_saved.replace(b"\n", b" \r\n\r\n")):
        saved.write_bytes(content)
        server.restart()
        for name in [*protected, "Mortal"]:
            server.login(name)
            assert survives(stage, name) == (name in protected)


def test_a_list_that_cannot_be_saved_holds_and_says_so(stage):
    stage.server.add_human("Zaku", online=True)
    stage.server.config["AzerothAI.StateDir"] = "nowhere"
    result = stage.do("protect", names=["Zaku"])
    assert result["code"] == "failed" and "nowhere/" in result["error"]
    assert survives(stage, "Zaku")


def test_a_death_by_any_path_is_a_fault_and_never_a_kill(stage):
    server = stage.server
    server.add_human("Zaku", online=True)
    server.add_human("Rival", online=True)
    stage.ok("protect", names=["Zaku"])
    deaths = [
        lambda: server.kill("Zaku"),
        lambda: server.kill("Zaku", by="Rival"),
        lambda: server.hit("Zaku", 1_000_000, "orphaned"),
        lambda: server.lua("GetPlayerByName('Zaku'):KillPlayer()"),
    ]
    for count, death in enumerate(deaths, 1):
        death()
        stage.run(2.5, step=0.25)
        assert len(stage.peer.of("protected_died")) == count
        stage.ok("resurrect", name="zaku")
        zaku = server.player("Zaku")
        assert (zaku.alive, zaku.health) == (True, zaku.max_health)
    assert stage.peer.of("killed") == []

    server.kill("Rival")
    assert stage.refusal("resurrect", name="Rival") == "forbidden"
    stage.ok("protect", names=["Rival", "Offline"])
    stage.run(1.5, step=0.25)
    assert stage.peer.of("protected_died")[-1]["who"][NAME] == "Rival"
    assert stage.refusal("resurrect", name="Offline") == "absent"


def test_armor_is_not_claimed_without_its_hooks(start, tmp_path):
    older_ale = tmp_path / "an_older_ale.lua"
    older_ale.write_text("RegisterAllCreatureEvent = nil")
    stage = start(scripts=[older_ale])
    assert stage.refusal("protect", names=["Zaku"]) == "unsupported"
    assert stage.peer.of("hello")[0]["armor"] is False
    assert "plot armor is off" in stage.complaints()[0]
