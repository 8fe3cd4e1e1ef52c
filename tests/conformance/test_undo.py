"""What a backup and a restore need of the server: a save, a whole dump, and the way back in."""

from reconciler.game.character_rows import read_character, saved_at
from reconciler.game.dump import creation_date
from reconciler.game.whole_dump import dump_parts
from tests.support.conformance import HUNTER, ORC, Character, fresh_name
from tests.support.script_calls import covers

LINEN = 2589
_LOOK = """
local worn = {}
for slot = 0, 17 do
    local item = p:GetEquippedItemBySlot(slot)
    worn[#worn + 1] = item and item:GetEntry() or 0
end
return p:GetLevel(), p:GetCoinage(), p:GetItemCount(a), p:GetFreeTalentPoints(), worn
"""


@covers("op:save SaveToDB")
def test_a_save_shows_in_the_rows_with_its_time(realm):
    bot = realm.bot()
    realm.run(1)
    bot.run("p:SetCoinage(4242)")
    at = bot.ok("save")["at"]
    realm.until(lambda: saved_at(realm.game.characters, bot.guid) >= at)
    assert read_character(realm.game.characters, bot.guid)["characters"][0]["money"] == 4242


@covers("op:upload op:restore op:rejoin pdump-load guild-invite guild-rank")
def test_an_erased_character_comes_back_from_its_rows_and_into_its_guild(realm):
    leader, bot, guild = (
        realm.bot(race=ORC),
        realm.bot(race=ORC, class_id=HUNTER, level=40),
        fresh_name(),
    )
    realm.afterwards(lambda: realm.ok("command", command=f'guild delete "{guild}"'))
    leader.ok("guild_found", guild=guild)
    bot.outfit()
    bot.direct("paused")
    bot.run("p:SetCoinage(123456); p:AddItem(a, 7)", LINEN)
    before, characters = bot.run(_LOOK, LINEN), realm.game.characters
    bot.ok("logout")
    realm.until(lambda: not bot.row().online)
    rows = read_character(characters, bot.guid)
    bot.ok("erase")
    realm.until(lambda: not bot.row())

    parts = dump_parts(characters, rows, creation_date(characters, bot.saved.created, ()))
    for number, lines in enumerate(parts, 1):
        realm.ok("upload", dump="d", part=number, lines=lines)
    boot = realm.peer.boot
    realm.ok(
        "restore", dump="d", parts=len(parts), account=realm.account()[0], name=bot.name, boot=boot
    )
    (row,) = realm.until(lambda: realm.game.named(bot.name))
    assert row.created == bot.saved.created
    realm.ok("rejoin", name=bot.name, guild=guild, rank=2, boot=boot)
    back = Character(realm, row)
    realm.until(lambda: (back.row().guild, back.row().rank) == (leader.row().guild, 2))
    again = read_character(characters, back.guid)
    assert {name: len(each) for name, each in again.items()} == {
        name: len(each) for name, each in rows.items()
    }
    back.ok("login")
    assert back.run(_LOOK, LINEN) == before
