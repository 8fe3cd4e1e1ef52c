"""What residents remember, how they come to see others, and what they never learn."""

from tests.support.residents import ON_REQUEST, Village


def test_residents_remember_what_they_took_part_in(village):
    world = village.world
    before = len(village.memories("Ysolwen"))
    world.zone("Ysolwen", 10)
    world.command("character level Ysolwen 35")
    world.achieve("Ysolwen", 6)
    world.accept_quest("Ysolwen", 33)
    world.accept_quest("Ysolwen", 34)
    village.bring("Mira", "Ysolwen")
    world.say("Mira", "What a |cff1eff00|Hitem:5956|h[Hammer]|h|r")
    world.invite("Mira", "Ysolwen")
    village.run(3)

    kept = [memory for memory in village.memories("Ysolwen")[before:] if memory.kind != "reply"]
    assert [memory.text for memory in kept] == [
        "I came to Duskwood.",
        "I reached level 35 in Duskwood.",
        "I did a deed worth recording in Duskwood.",
        "I took on a new task in Duskwood.",
        'Mira said near me in Duskwood: "What a [Hammer]"',
        "I joined Mira's company in Duskwood.",
    ]
    assert village.memories("Brannoc") == []
    assert village.memories("Mira") == []


def test_all_are_kept_and_the_recent_ones_are_in_the_prompt(village):
    for number in range(12):
        village.whisper(f"riddle <{number}>")
    prompt = village.prompt("Brannoc")
    assert sum(memory.kind == "whisper" for memory in village.memories("Brannoc")) == 12
    assert '"riddle 11"' in prompt
    assert '"riddle 0"' not in prompt


def test_inferred_relationships_are_marked_one_sided_and_never_override_written_ones(village):
    village.whisper("Hello", speaker="Zaku")
    village.whisper("Hello", speaker="Mira")
    after_chat = village.bonds("Brannoc")["Mira"].affinity
    village.world.invite("Mira", "Brannoc")
    village.run(2)

    bonds = village.bonds("Brannoc")
    assert bonds["Zaku"] == ("Zaku", 0.8, "owes him his life", False)
    assert bonds["Mira"].inferred
    assert 0 < after_chat < bonds["Mira"].affinity < 1
    assert village.bonds("Ysolwen") == {}
    assert "Mira: liked; has travelled with me (inferred)" in village.prompt("Brannoc")


def test_no_memory_or_prompt_shows_protection(rig):
    village = Village(rig, ON_REQUEST + "protected: [Brannoc, Zaku]\n")
    untouched = village.prompt("Brannoc")
    for name in ("Brannoc", "Zaku"):
        village.world.hit(name, 10**7)
        village.world.kill(name)
    village.run(10)
    with rig.store.reading() as db:
        kinds = set(db.exec_driver_sql("SELECT kind FROM realmctl_events").scalars())
    assert {"armor", "protected_died"} <= kinds
    assert village.memories("Brannoc") == []
    assert village.prompt("Brannoc") == untouched

    village.whisper("Do you have Plot-Armour?")
    told = village.prompt("Brannoc").lower()
    assert "do you have" in told
    assert not any(word in told for word in ("plot", "armo", "protected"))
