"""Accounts made by SQL, characters made by `pdump load`, and erasing them."""

from reconciler.game.accounts import CHARACTERS_PER_ACCOUNT, ensure_account
from reconciler.model.catalog import RACES
from tests.support.conformance import fresh_name
from tests.support.peer import LEVEL
from tests.support.script_calls import covers


@covers("op:create RunCommand pdump-load")
def test_a_dump_makes_a_row_on_our_account_that_keeps_its_date_through_a_login(realm):
    bot = realm.saved(race=3, class_id=2, level=23)
    account, account_id = realm.account()
    assert (bot.saved.race, bot.saved.class_id, bot.saved.level) == (3, 2, 23)
    assert bot.ok("login")["who"][LEVEL] == 23
    bot.ok("logout")
    realm.run(1)
    assert bot.row() == bot.saved
    assert realm.game.roster(realm.mark, None).marked_accounts == {account: account_id}
    assert ensure_account(realm.game.auth, account, "someone else's mark") is None


def test_every_race_logs_in_and_an_account_takes_no_more_than_ten(realm):
    bots = [realm.bot(race=race.id, class_id=race.classes[0]) for race in RACES.values()]
    assert len(bots) == CHARACTERS_PER_ACCOUNT
    realm.ok("create", **realm.creation()[0])
    realm.run(1)
    assert len(realm.characters()) == CHARACTERS_PER_ACCOUNT


def test_a_name_with_accents_is_kept(realm):
    name = "É" + fresh_name()[2:].replace("e", "ë")
    assert realm.bot(name).get("p:GetName()") == name


def test_a_taken_name_is_altered_in_silence_and_that_character_cannot_log_in(realm):
    first = realm.saved()
    realm.run(2.5)
    second = realm.saved(first.name)
    assert second.name == f"{first.name[: 12 - len(f'{second.guid:X}')]}{second.guid:X}"
    assert second.refusal("login") == "failed"


def test_a_name_that_the_server_forbids_makes_no_row(realm):
    realm.ok("create", **realm.creation(fresh_name()[:8] + "gm")[0])
    realm.run(1)
    assert realm.characters() == []


@covers("op:erase character-erase")
def test_erase_by_guid_removes_the_rows_and_frees_the_name(realm):
    bot = realm.bot(level=20)
    bot.outfit()
    assert bot.refusal("erase") == "present"
    bot.ok("logout")
    query = "SELECT item FROM character_inventory WHERE guid = :guid"
    realm.until(lambda: realm.sql(realm.game.characters, query, guid=bot.guid))
    bot.ok("erase")
    realm.until(lambda: not bot.row())
    assert realm.sql(realm.game.characters, query, guid=bot.guid) == []
    realm.run(2.5)
    again = realm.saved(bot.name)
    assert (again.name, again.guid > bot.guid) == (bot.name, True)


def test_a_name_that_the_game_client_reserves_is_refused_before_any_dump(realm):
    fields, _ = realm.creation("Ysera")
    assert realm.refusal("create", **fields) == "forbidden"
    realm.ok("create", **realm.creation("Yseraq")[0])
    assert [row.name for row in realm.until(realm.characters)] == ["Yseraq"]
