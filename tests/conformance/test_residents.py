"""What residents need of the server: chat for humans alone, one voice, kicks and bosses."""

from tests.support.conformance import fresh_name
from tests.support.peer import GUID
from tests.support.script_calls import covers

NOT_MY_MASTER = "Invite me to your group first"
VANCLEEF = 639
PARTY_CHAT, GUILD_CHAT = 20, 21


def grant(realm, *bots, friends=(), grudges=(), lease_ms=120_000):
    pairs = {"friends": friends, "grudges": grudges}
    guids = {name: [[bot.guid, human.guid] for bot, human in them] for name, them in pairs.items()}
    realm.ok("voices", guids=[bot.guid for bot in bots], lease_ms=lease_ms, roll_call=True, **guids)


@covers("op:voices GetGMRank SendChatMessageToPlayer")
def test_a_strangers_talk_is_kept_from_playerbots_and_an_order_is_not(realm):
    bot, human = realm.bot(), realm.human()
    grant(realm, bot)
    human.whisper(bot, "hi")
    assert "order" not in human.event("whisper")
    realm.run(1)
    assert human.heard(bot) == []

    human.whisper(bot, "follow")
    realm.until(lambda: human.heard(bot) == [("whisper", NOT_MY_MASTER)])
    realm.until(lambda: human.event("whisper").get("order"))


@covers("player:20 IsInSameGroupWith IsBGGroup IsRaidGroup")
def test_party_chat_is_told_and_a_bots_line_there_is_no_order(realm):
    bot, other, human = realm.bot(), realm.bot(), realm.human()
    human.recruit(bot, other)
    realm.until(lambda: other.get("ai:GetMaster()") and "follow" in other.strategies())
    grant(realm, bot)
    human.say("all well?", "party")
    chat = human.event("chat")
    assert (chat["channel"], chat["near"][0]) == ("party", bot.guid)
    assert set(chat["party"]) == {bot.guid, other.guid, human.guid}

    realm.watch(PARTY_CHAT)
    for mode in ("party", "raid"):
        bot.ok("speak", mode=mode, text=f"leave {mode}")
    realm.until(lambda: ("party", "leave raid") in human.heard(bot))
    realm.run(2)
    assert ("party", "leave party") in human.heard(bot)
    assert [args for _, args in bot.hooks() if "leave" in args[0]] == []
    assert human.group() == {bot.name, other.name}

    human.say("stay", "party")
    realm.until(lambda: "stay" in other.strategies())


@covers("player:21 GetGuild")
def test_guild_chat_is_told_and_answered(realm):
    bot, human, name = realm.bot(), realm.human(), fresh_name()
    assert bot.refusal("speak", mode="guild", text="Anyone?") == "absent"
    realm.afterwards(lambda: realm.ok("command", command=f'guild delete "{name}"'))
    realm.ok("command", command=f'guild create {human.name} "{name}"')
    realm.until(lambda: human.row().guild)
    bot.ok("guild", guild=name)
    grant(realm, bot)
    human.say("good evening", "guild")
    assert (human.event("chat")["channel"], human.event("chat")["near"]) == ("guild", [bot.guid])
    realm.watch(GUILD_CHAT)
    bot.ok("speak", mode="guild", text="Evening.")
    realm.until(lambda: ("guild", "Evening.") in human.heard(bot))
    assert [args for _, args in bot.hooks() if args[0] == "Evening."] == []


@covers("RealmctlHush")
def test_playerbots_makes_no_small_talk_with_a_human_who_greets_a_resident(realm):
    """Where RandomBotTalk is on, a bot that is named answers within 15 s."""
    resident, stock, human = realm.bot(), realm.bot(), realm.human()
    for bot in (resident, stock):
        bot.direct("rest")
    grant(realm, resident)
    human.say(f"Hello {resident.name}")
    realm.run(17, step=0.5)
    assert human.heard(resident) == []
    if realm.lua("return GetConfigValue('AiPlayerbot.RandomBotTalk')") == 1:
        grant(realm)
        human.say(f"Hello {stock.name}")
        realm.until(lambda: human.heard(stock))


@covers("player:7 IsDungeonBoss IsWorldBoss GetLeaderGUID")
def test_a_boss_kill_and_a_kick_are_told(realm):
    bot, human = realm.bot(level=40), realm.human(level=40)
    human.recruit(bot)
    grant(realm, bot)
    assert set(human.event("company")["party"]) == {bot.guid, human.guid}
    for entry in (299, VANCLEEF):
        human.run("p:Kill(p:SpawnCreature(a, p:GetX(), p:GetY(), p:GetZ(), 0, 3, 5000))", entry)
    human.event("boss")
    assert len(human.events("boss")) == 1

    human.kick(bot)
    assert bot.event("kicked")["to"][GUID] == human.guid


def test_a_friend_is_met_and_a_grudge_refuses_an_invitation_until_the_lease_ends(realm):
    friend, foe, human = realm.bot(), realm.bot(), realm.human()
    grant(realm, friend, foe, friends=[(friend, human)], grudges=[(foe, human)], lease_ms=4000)
    assert friend.event("met")["to"][GUID] == human.guid
    human.invite(foe)
    realm.until(lambda: f"{foe.name} declines your group invitation." in human.notices())
    realm.run(4)
    human.recruit(foe)
