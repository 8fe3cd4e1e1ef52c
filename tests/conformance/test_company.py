"""Speech, groups and guilds, among bots and with a person."""

from tests.support.conformance import WESTFALL, fresh_name, landing
from tests.support.peer import FLAGS, GUID, GUILD
from tests.support.script_calls import covers

CHAT, WHISPER = 18, 19
SAY_TYPE, WHISPER_TYPE, EMOTE_TYPE = 1, 7, 10
GROUPED, WITH_HUMAN = 16, 32


@covers("op:speak Say TextEmote Whisper")
def test_a_bot_says_emotes_and_whispers(realm):
    bot, human = realm.bot(), realm.human()
    realm.watch(CHAT, WHISPER)
    for mode in ("say", "emote", "whisper"):
        bot.ok("speak", mode=mode, text=f".Grüße, {mode}", to=human.name)
    assert bot.event("whisper")["to"][GUID] == human.guid
    assert [(event, *args[:2]) for event, args in bot.hooks() if "Grüße" in args[0]] == [
        (CHAT, "Grüße, say", SAY_TYPE),
        (CHAT, "Grüße, emote", EMOTE_TYPE),
        (WHISPER, "Grüße, whisper", WHISPER_TYPE),
    ]
    said = [(mode, f"Grüße, {mode}") for mode in ("say", "emote", "whisper")]
    realm.until(lambda: [line for line in human.heard(bot) if "Grüße" in line[1]] == said)


@covers("player:18 player:19 GetPlayersInRange")
def test_a_humans_words_are_told_with_the_bots_in_earshot(realm):
    near, far, human = realm.bot(), realm.bot(), realm.human()
    far.ok("direct", conduct={"intent": "rest"}, point=landing(WESTFALL), in_sight=True)
    human.say("Anyone here?")
    human.whisper(far, "And you?")
    chat, whisper = human.event("chat"), human.event("whisper")
    assert (chat["text"], near.guid in chat["near"], far.guid in chat["near"]) == (
        "Anyone here?",
        True,
        False,
    )
    assert (whisper["text"], whisper["to"][GUID]) == ("And you?", far.guid)
    assert near.refusal("direct", conduct={"intent": "rest"}, point=landing(WESTFALL)) == "busy"


@covers("player:33 player:34")
def test_a_humans_combat_is_told(realm):
    human = realm.human(level=20)
    human.run("p:SetInCombatWith(p:SpawnCreature(299, p:GetX(), p:GetY(), p:GetZ(), 0, 3, 1000))")
    human.event("combat_enter")
    realm.peer.events.clear()
    human.run("p:ClearInCombat()")
    human.event("combat_leave")


@covers("RegisterGroupEvent group:1 group:3 group:5 GetGroup GetMembers SetMaster")
def test_a_bot_follows_a_humans_group_and_goes_back_to_its_conduct_afterwards(realm):
    bot, other, human = realm.bot(), realm.bot(), realm.human()
    bot.direct("tavern")
    human.recruit(bot, other)
    joined = other.event("group")
    assert (joined["joined"], joined["who"][FLAGS]) == (True, 1 + GROUPED + WITH_HUMAN)
    assert {row[GUID] for row in joined["with"]} == {bot.guid, human.guid}
    assert bot.strategies() & {"follow", "stay"} == {"follow"}
    assert "flee" not in bot.strategies(0)
    assert bot.refusal("logout", spare_grouped=True) == "busy"
    assert realm.until(lambda: bot.get("ai:GetMaster()"))["name"] == human.name

    bot.run("p:RemoveFromGroup()")
    realm.until(lambda: not bot.event("group")["joined"])
    assert bot.event("group")["who"][FLAGS] == 1
    # Playerbots resets the strategies once more when the bot reads that it has left.
    realm.until(lambda: bot.strategies() & {"follow", "stay"} == {"stay"}, within=5)
    assert bot.get("ai:GetMaster()") is None

    human.leave_group()
    realm.until(lambda: realm.peer.players[other.guid][FLAGS] == 1)


@covers("op:guild GetGuildByName AddMember")
def test_a_bot_joins_an_existing_guild_and_its_row_says_so(realm):
    founder, bot, name = realm.bot(), realm.bot(), fresh_name()
    assert bot.refusal("guild", guild=name) == "failed"
    realm.afterwards(lambda: realm.ok("command", command=f'guild delete "{name}"'))
    realm.ok("command", command=f'guild create {founder.name} "{name}"')
    guild = realm.until(lambda: founder.row().guild)
    assert bot.ok("guild", guild=name.upper())["who"][GUILD] == guild
    realm.until(lambda: bot.row().guild == guild)
    assert realm.game.roster(realm.mark, None).guilds[name.lower()] == guild


@covers("player:55 SendBroadcastMessage")
def test_an_invitation_is_refused_for_a_bot_that_nobody_may_recruit(realm):
    reserved, free, human = realm.bot(), realm.bot(), realm.human()
    reserved.direct("rest", recruitable_by="nobody")
    human.invite(reserved)
    realm.until(lambda: f"{reserved.name} declines your group invitation." in human.notices())
    human.recruit(free)
    assert human.group() == {free.name}


def test_a_person_who_logs_in_to_a_bot_takes_it_over(realm):
    bot = realm.bot()
    realm.play(bot)
    assert bot.refusal("logout") == "not_ours"
