"""A bot of ours is no easier to rob, and no worse kept, than a random one.

tests/conformance has the plain cases, which a real server runs too. These are the other ways in.
"""

import pytest

from simulator.orders import Offer
from simulator.templates import SHARP_ARROWS

LINEN, WATER, HEARTHSTONE = 2589, 5350, 6948
PURSE = 1_000_000


def party(start, **options):
    stage = start(**options)
    stage.synchronise()
    target = stage.bot("Brannoc", level=9, race=3, class_id=3)
    stage.ok("direct", target=target, conduct={"intent": "rest", "upkeep": {"spec": 1}})
    stage.server.add_human("Zaku", online=True)
    stage.server.invite("Zaku", "Brannoc")
    for name in ("Zaku", "Brannoc"):
        stage.server.player(name).money = PURSE
        for entry in (LINEN, WATER, HEARTHSTONE):
            stage.server.give_item(name, entry, 1 if entry == HEARTHSTONE else 20)
    return stage, stage.server.player("Brannoc")


def test_no_way_of_asking_gets_mail_out_of_our_bot_even_after_a_reload(start):
    stage, bot = party(start)
    server, before = stage.server, (bot.money, len(bot.bags))
    stage.reload()
    for order in ("sendmail 50g", f"sendmail |Hitem:{LINEN}:0|h", "who\\\\sendmail 1g"):
        assert not server.whisper("Zaku", "Brannoc", order)
        assert not server.say("Zaku", order, "party")
        assert not server.say_in_channel("Zaku", order)
        assert not server.whisper_as_addon("Zaku", "Brannoc", "x", f"\\\\{order}")
    assert (bot.money, len(bot.bags)) == before
    assert server.say_in_channel("Zaku", "how does sendmail work?")

    server.add_character("Alt", server.add_account("Zaku"))
    server.login_bot("Alt")
    stage.run(0.2)
    server.player("Alt").money = PURSE
    assert server.whisper("Zaku", "Alt", "sendmail 50g")
    assert server.player("Alt").money == PURSE / 2


TRADES = {
    "gold for nothing": (Offer(), Offer(1)),
    "too little": (Offer(259), Offer(items={LINEN: 20})),
    "what has no price": (Offer(PURSE), Offer(items={HEARTHSTONE: 1})),
    "a purchase": (Offer(130), Offer(items={LINEN: 10})),
    "a sale": (Offer(items={LINEN: 10}), Offer(130)),
    "conjured water": (Offer(), Offer(items={WATER: 5})),
    "a gift": (Offer(5), Offer()),
}


@pytest.mark.parametrize(
    "module, setting, agreed",
    [
        (True, 1, {"a purchase", "a sale", "conjured water", "a gift"}),
        (True, 2, {"a sale", "conjured water", "a gift"}),
        (True, 3, {"a purchase", "conjured water", "a gift"}),
        (True, 0, set()),
        (False, 1, set()),
    ],
)
def test_a_trade_is_fair_and_within_the_realms_setting(start, module, setting, agreed):
    stage, _ = party(start, module=module, config={"AiPlayerbot.EnableRandomBotTrading": setting})
    trade = stage.server.trade
    assert {name for name, sides in TRADES.items() if trade("Zaku", "Brannoc", *sides)} == agreed


def test_a_level_gained_in_a_fight_is_made_good_after_it_even_across_a_reload(start):
    stage, bot = party(start)
    stage.server.enter_combat("Brannoc")
    stage.server.give_xp("Brannoc", 3600)
    stage.reload()
    assert (bot.level, bot.pet, bot.spec) == (10, None, None)
    stage.server.leave_combat("Brannoc")
    stage.run(0.2)
    assert (bot.pet.name, bot.spec, bot.ammo, "follow" in bot.strategies) == (
        "Wolf",
        1,
        SHARP_ARROWS,
        True,
    )


def test_supplies_are_topped_up_only_for_a_bot_that_is_kept_up(stage):
    for name, upkeep in {"Kept": {"upkeep": {}}, "Left": {}}.items():
        target = stage.bot(name, level=20, race=3, class_id=3)
        stage.ok("direct", target=target, conduct={"intent": "rest", **upkeep})
    stage.run(1)
    kept, left = (stage.server.player(name) for name in ("Kept", "Left"))
    kept.items.clear()
    stage.run(1300, step=10)
    assert sum(item.count for item in kept.bags if item.entry == SHARP_ARROWS) == 1000
    assert (left.bags, left.pet) == ([], None)


def test_a_guildmate_cannot_leave_a_reserved_bot_with_a_stranger(stage):
    server, target = stage.server, stage.bot("Brannoc")
    stage.ok("direct", target=target, conduct={"intent": "rest", "recruitable_by": "guild"})
    for name in ("Zaku", "Stranger"):
        server.add_human(name, online=True)
    server.guild("Ironbound", "Zaku", "Brannoc")
    assert server.invite("Zaku", "Brannoc") and server.invite("Zaku", "Stranger")
    stage.run(0.2)
    assert server.player("Brannoc").group
    server.leave_group("Zaku")
    stage.run(0.3)
    assert (server.player("Brannoc").group, server.player("Brannoc").ai.master) == (None, None)


def test_a_group_waits_a_while_for_a_human_who_lost_the_connection(start):
    stage, bot = party(start)
    stage.run(0.2)
    stage.server.logout("Zaku")
    stage.run(500, step=10)
    assert bot.group and "stay" in bot.strategies
    stage.run(200, step=10)
    assert bot.group is None


def test_the_last_member_of_a_guild_does_not_leave_its_money_behind(stage):
    server, target = stage.server, stage.bot("Brannoc")
    server.add_human("Zaku")
    server.guild("Ironbound", "Zaku")
    server.guild("Hoard", "Brannoc")
    server.player("Brannoc").guild.money = 1
    assert "Hoard, which has money" in stage.do("guild", target=target, guild="Ironbound")["error"]
    assert server.player("Brannoc").guild.name == "Hoard"
