"""`realmctl ...` typed at the worldserver, which only an administrator may do."""

from tests.support.script_calls import covers


@covers("player:42 GetGMRank SendBroadcastMessage op:answer")
def test_an_administrator_asks_and_is_answered_and_a_game_master_is_not(realm):
    admin, lesser = realm.human(gm_level=3), realm.human(gm_level=2)
    lesser.command("realmctl status")
    admin.command("Realmctl day  Brannoc")
    assert admin.event("console")["text"] == "day  Brannoc"
    realm.until(lambda: any("does not exist" in line for line in lesser.notices()))
    assert not lesser.events("console")

    realm.ok("answer", to=admin.name, lines=["100% |cffff0000red", "two"])
    realm.until(lambda: admin.notices()[-2:] == ["100% /cffff0000red", "two"])
    assert realm.refusal("answer", to=lesser.name, lines=["secret"]) == "forbidden"


@covers("SendSysMessage")
def test_the_console_asks_with_no_player(realm):
    realm.ok("command", command="realmctl reload")
    asked = realm.until(lambda: [each for each in realm.peer.of("console") if "who" not in each])
    assert asked[-1]["text"] == "reload"
