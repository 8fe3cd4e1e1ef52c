"""What a person at the game client sees and can do. The simulator has no such client."""

import pytest

from tests.client import Refused
from tests.client.battlegrounds import WARSONG_GULCH
from tests.client.dungeon_finder import Role
from tests.client.mail import MAILBOX
from tests.client.trade import Offer
from tests.support.conformance import (
    ELWYNN,
    HUNTER,
    ORC,
    TELDRASSIL,
    WARRIOR,
    fresh_name,
    landing,
)

pytestmark = pytest.mark.usefixtures("real_only")

LINEN, DEADMINES, A_MAILBOX = 2589, 6, 32349
_TELEPORT = "p:Teleport(a[1], a[2], a[3], a[4], 0)"


def test_a_gm_creates_a_character_gives_a_command_and_logs_out(realm):
    client, name = realm.connect(realm.new_account_name(), gm_level=3), fresh_name()
    client.create(name, ORC, HUNTER)
    with pytest.raises(Refused):
        client.create(name)
    client.login(name)
    assert (client.me.race, client.me.class_id, client.legs.map) == (ORC, HUNTER, 1)
    client.chat.command("server info")
    client.chat.wait_for("Connected players", mode="system")
    client.logout()
    assert realm.lua("return GetPlayerByName(...)", name) is None


def test_bots_are_in_who_and_in_sight_until_they_leave(realm):
    bot, human = realm.bot(level=17), realm.human()
    client = human.client
    bot.direct("paused")
    seen = client.around.player(bot.name)
    assert (seen.guid, seen.level, seen.health) == (bot.guid, 17, bot.get("p:GetHealth()"))
    assert seen.position == pytest.approx(bot.get("p:GetLocation()"), abs=0.5)
    listed = realm.until(lambda: client.who(bot.name).players, step=1)[bot.name]
    assert (listed.level, listed.class_id, listed.zone) == (17, WARRIOR, ELWYNN)
    bot.ok("logout")
    client.until(lambda: bot.name not in client.around.players())


def test_a_recruited_bot_follows_a_person_who_runs(realm):
    bot, human = realm.bot(), realm.human()
    client = human.client
    bot.direct("tavern")
    human.recruit(bot)
    start = client.me.position
    client.legs.run_to((start.x + 30, start.y, start.z))
    client.until(lambda: client.around.player(bot.name).distance(client.me) < 5)
    assert human.get("p:GetX()") == pytest.approx(start.x + 30)
    assert bot.get("p:GetDistance(a)", human.typed) < 8


def test_a_person_is_teleported_to_another_map_and_within_it(realm):
    human, far = realm.human(), landing(TELDRASSIL)
    client, near = human.client, [far[0], far[1] + 20, *far[2:]]
    for place in (far, near):
        human.run(_TELEPORT, place)
        client.until(lambda place=place: client.me.position.distance(place[1:]) < 1)
        assert human.get("p:GetMapId(), p:GetX()") == pytest.approx(place[:2])


def test_a_protected_person_sees_one_hit_point_left_after_a_lethal_hit(realm):
    human = realm.human(level=20)
    realm.ok("protect", names=[human.name])
    health = set()
    human.run("p:DealDamage(p, 1000000)")
    me = human.client.me
    human.client.until(lambda: health.add(me.health) or me.health < me.max_health / 2)
    assert 0 not in health


def test_two_people_group_talk_and_trade(realm):
    seller, buyer, guild = realm.human(), realm.human(), fresh_name()
    seller.invite(buyer)
    assert buyer.client.party.accept() == seller.name
    realm.afterwards(lambda: realm.ok("command", command=f'guild delete "{guild}"'))
    realm.ok("command", command=f'guild create {seller.name} "{guild}"')
    buyer.run("a:GetGuild():AddMember(p, 1)", seller.typed)
    for mode in ("party", "guild"):
        seller.say("Linen for sale", mode)
        realm.until(lambda mode=mode: (mode, "Linen for sale") in buyer.heard(seller))

    seller.run("p:AddItem(a, 5)", LINEN)
    buyer.run("p:ModifyMoney(100)")
    selling, buying = seller.client.trade, buyer.client.trade
    selling.ask(buyer.name)
    buying.answer()
    selling.offer_item(LINEN)
    buying.offer_money(30)
    realm.until(lambda: (selling.theirs, buying.theirs) == (Offer(30), Offer(0, ((LINEN, 5),))))
    selling.accept()
    assert buying.finish()
    realm.until(lambda: (seller.money(), buyer.money()) == (30, 70))
    assert [(i.entry, i.count) for i in buyer.client.around.backpack().values()] == [(LINEN, 5)]


def test_a_person_takes_money_and_items_from_the_mail(realm):
    human = realm.human()
    client = human.client
    human.run("p:SummonGameObject(a, p:GetX(), p:GetY(), p:GetZ(), 0, 60)", A_MAILBOX)
    client.until(lambda: client.around.objects(MAILBOX))
    realm.ok("command", command=f'send money {human.name} "Wages" "Well done" 120')
    realm.ok("command", command=f'send items {human.name} "Cloth" "For you" {LINEN}:3')
    letters = {letter.subject: letter for letter in client.mail.read()}
    assert (letters["Wages"].body, letters["Wages"].money) == ("Well done", 120)
    assert [item[1:] for item in letters["Cloth"].items] == [(LINEN, 3)]
    for letter in letters.values():
        client.mail.take(letter)
    client.until(lambda: human.money() == 120 and client.around.backpack())


def test_five_people_find_a_dungeon(realm):
    roles = [Role.TANK, Role.HEALER, *[Role.DAMAGE] * 3]
    clients = [realm.human(class_id=2, level=20).client for _ in roles]
    for client, role in zip(clients, roles, strict=True):
        client.dungeon_finder.join(DEADMINES, roles=role)
    for client in clients:
        client.dungeon_finder.accept(within=60)
    for client in clients:
        client.until(lambda c=client: c.legs.map == 36 and len(c.party.members) == 4)


def test_a_person_queues_for_a_battleground_and_leaves_the_queue(realm):
    queues = realm.human(level=20).client.battlegrounds
    queues.join(WARSONG_GULCH)
    assert queues.state(WARSONG_GULCH) == "queued"
    queues.leave(WARSONG_GULCH)
