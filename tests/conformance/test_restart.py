"""What a restart of the worldserver keeps, and what it forgets."""

from tests.support.script_calls import covers


@covers("server:14 server:15")
def test_a_restart_saves_bots_logs_none_in_and_reuses_the_highest_guid(restartable, realm):
    kept, erased = realm.bot(level=10), realm.saved()
    kept.run("p:SetLevel(11)")
    erased.ok("erase")
    realm.until(lambda: not erased.row())
    realm.ok("protect", names=[kept.name])
    boot, run = realm.peer.boot, realm.game.roster(realm.mark, realm.hello["realm_id"]).run

    realm.restart()
    realm.until(lambda: realm.peer.boot != boot and realm.peer.synced, within=600)
    assert realm.peer.of("startup")
    hello = realm.peer.of("hello")[-1]
    assert (hello["protected"], hello["remembers"]) == ([kept.name], [])
    assert realm.game.roster(realm.mark, realm.hello["realm_id"]).run > run
    assert (kept.row().level, kept.row().online) == (11, 0)
    assert kept.guid not in realm.peer.players

    heir = realm.saved()
    assert heir.guid == erased.guid
    assert erased.refusal("login") == "not_ours"
