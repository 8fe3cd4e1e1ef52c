"""Works out who is a resident, what is open to it, and what its provider is told."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from reconciler.engine.loop.session import Session
from reconciler.engine.residents.surroundings import always_known
from reconciler.model.day import Intent
from reconciler.model.errors import RealmctlError
from reconciler.model.in_flight import Duty
from reconciler.model.inventory import Bot
from reconciler.model.memory import Bond, Memory
from reconciler.model.names import canonical
from reconciler.model.profile import Profile
from reconciler.model.realm.identities import Recruiter
from reconciler.model.realm.words import quoted
from reconciler.model.world import BOT, DEAD, IN_INSTANCE, WITH_HUMAN, Character, Player, Visit
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.destinations import destinations
from reconciler.plan.generate.dice import derive
from reconciler.plan.generate.places import may_visit
from reconciler.plan.generate.profiles import load_profile
from reconciler.residents.choices import ACTIVITIES, SPEECH, Act, Options
from reconciler.residents.experience import (
    DEEDS,
    GUILD,
    PARTY,
    REPLY,
    WHISPER,
    is_private,
    kind_of_speech,
    place_name,
)
from reconciler.residents.feelings import GRUDGE
from reconciler.residents.situation import Heard, News, Person, Situation, Surroundings
from reconciler.store import reads
from reconciler.store.memories import recall, relationships_of

WHISPER_BACK_S = 600
#: The operation that came with party and guild chat.
VOICES = "voices"
#: For so long, what others said in a channel is part of the talk there.
_SAME_TALK_S = 600
_RECENT, _RECENT_DEEDS, _ABOUT_SPEAKER = 8, 4, 6
_MOST_BONDS = 6
_MOST_OUTINGS = 6
_MOST_CALLERS = 50


class NotAResident(RealmctlError):
    pass


class Scene(NamedTuple):
    """One resident in the world."""

    desired: DesiredState
    bot: Bot
    player: Player
    duty: Duty
    players: Mapping[int, Player]
    now: float
    #: Whether the script can speak in party and guild chat.
    has_channels: bool = False


def knows_voices(session: Session) -> bool:
    hello = session.live.hello
    return bool(hello and hello.ops and VOICES in hello.ops)


def humans_in(session: Session) -> list[Player]:
    return [each for each in session.live.players.values() if not each.flags & BOT]


def resident_at(session: Session, desired: DesiredState, guid: int) -> Bot | None:
    """The identity that is online under this guid; with `pool_bots`, any bot of ours."""
    player, ledger = session.live.players.get(guid), session.ledger
    if player is None or not player.flags & BOT:
        return None
    keys = {player.name} if player.name in desired.identities else set()
    if desired.realm.residents.pool_bots:
        keys |= {key for key in ledger.keys_on.get(player.account, ()) if ledger.bots[key].pool}
    bots = filter(None, map(ledger.bots.get, keys))
    return next((bot for bot in bots if (bot.guid, bot.account) == (guid, player.account)), None)


def resident_named(bots: Mapping[str, Bot], desired: DesiredState, name: str) -> Bot:
    key = canonical(name.strip())
    bot = bots.get(key) if key in desired.identities else None
    if bot is None or bot.retired or bot.guid is None:
        # The same words for a stranger, a pool bot and nobody, so that they tell nothing.
        raise NotAResident(
            f"{quoted(name)} is not a resident", "a resident is an identity that has been created"
        )
    return bot


def as_saved(bot: Bot, row: Character | None) -> Player:
    """For a decision that is only shown, about a resident that may be offline."""
    level, zone = (row.level, row.zone) if row and bot.is_in(row) else (bot.blueprint.level, 0)
    return Player(bot.guid or 0, bot.account, bot.name, level, 0, zone, BOT, 0)


def options_of(
    db: Connection, scene: Scene, heard: Heard | None = None, news: News | None = None
) -> Options:
    """A provider that answers `heard` may tell it to nobody but those who heard it too."""
    desired, bot, player, duty = scene.desired.at(scene.now), scene.bot, scene.player, scene.duty
    written = desired.written(bot)
    pinned = bool(written and written.zone is not None)
    whispered = bool(heard and heard.whispered)
    own = heard.answered_by if heard else news.told_by if news else None
    elsewhere = [act for act in (Act.PARTY, Act.GUILD) if own and act is not own]
    callers = [name for name in _callers(db, scene) if not heard or name == heard.speaker.name]
    aloud, errands = (Act.SAY, Act.EMOTE), (Act.GO, Act.ACTIVITY)
    bars = (
        (not callers, (Act.WHISPER,), "nobody who is online has whispered to it lately"),
        (elsewhere, elsewhere, "it answers where it was spoken to"),
        (heard and heard.channel, aloud, "it answers where it was spoken to"),
        (whispered, (*aloud, *elsewhere), "a whisper is answered with a whisper"),
        (news, [act for act in (*SPEECH, *errands) if act is not own], "it only makes a remark"),
        (not player.flags & WITH_HUMAN, (Act.PARTY,), "it is in no player's group"),
        # No event tells of joining a guild, so having heard it counts for more than the live view.
        (not (player.guild or own is Act.GUILD), (Act.GUILD,), "it is in no guild"),
        (not scene.has_channels, (Act.PARTY, Act.GUILD), "the installed Lua script is too old"),
        (bot.pool, errands, "a pool bot keeps to its day"),
        (pinned, (Act.GO,), "it keeps to one zone"),
        (player.flags & IN_INSTANCE, errands, "it is in an instance"),
        (player.flags & WITH_HUMAN, errands, "it is in a player's group"),
        (player.flags & DEAD, (*aloud, *errands), "it is dead"),
    )
    zones = {
        zone.id: zone.name
        for zone in desired.catalog.values()
        if zone.id not in duty.avoid and may_visit(zone, bot.faction, player.level)
    }
    return Options(
        {act: why for holds, acts, why in bars if holds for act in acts},
        tuple(callers),
        zones,
        # A questing bot takes flights to other zones.
        tuple(each for each in ACTIVITIES if not (pinned and each is Intent.QUEST)),
    )


def situation_of(
    db: Connection,
    scene: Scene,
    visits: Mapping[int, Visit],
    heard: Heard | None,
    news: News | None = None,
    surroundings: Surroundings | None = None,
) -> Situation:
    desired, bot, player, duty, players, now, _ = scene
    written = desired.written(bot)
    text = reads.profiles(db, [bot.key])[bot.key]
    profile, _ = load_profile(text, level=player.level, written=written, catalog=desired.catalog)
    visit = visits.get(player.zone)
    human = players.get(visit.guid) if visit else None
    company = person(desired, human) if human and human.zone == player.zone else None
    present = heard.speaker if heard else news.human if news else company
    bonds = relationships_of(db, bot.key, written.relationships if written else None, now)
    bonds.sort(key=lambda bond: present is None or bond.other != present.name)
    options = options_of(db, scene, heard, news)
    if not (heard or news):
        unasked = dict.fromkeys((Act.WHISPER, Act.PARTY, Act.GUILD), "nobody has just asked")
        options = replace(options, barred={**options.barred, **unasked})
    around = surroundings or always_known(desired, now)
    seed = derive(bot.blueprint.seed, "decision", round(now, 3))
    return Situation(
        profile=profile,
        level=player.level,
        place=place_name(desired.catalog, player.zone),
        doing=duty.doing.intent if duty.doing and not player.flags & WITH_HUMAN else None,
        on_errand=duty.errand is not None and duty.errand_until > now,
        now=now,
        bonds=bonds[:_MOST_BONDS],
        memories=_memories(db, bot.key, heard or (news and _as_if_heard(news, now))),
        heard=heard,
        company=company,
        options=options,
        outings=_outings(scene, profile, options, heard, seed),
        seed=seed,
        news=news,
        surroundings=around,
        language=desired.realm.residents.language,
        would_join=not heard or _would_join(scene, profile, bonds, heard.speaker.name, around),
    )


def person(desired: DesiredState, human: Player) -> Person:
    return Person(human.name, human.level, place_name(desired.catalog, human.zone))


def _would_join(
    scene: Scene, profile: Profile, bonds: Sequence[Bond], name: str, around: Surroundings
) -> bool:
    if any(bond.other == name and bond.affinity <= GRUDGE for bond in bonds):
        return False
    if scene.player.flags & WITH_HUMAN:
        return name in around.party
    if profile.recruitable_by == Recruiter.GUILD:
        guild = scene.player.guild
        return any(p.name == name and p.guild == guild != 0 for p in scene.players.values())
    return profile.recruitable_by == Recruiter.ANYONE


def _as_if_heard(news: News, now: float) -> Heard:
    """A remark draws on the memories that an answer in the same place would."""
    channel = None if news.told_by is Act.SAY else news.told_by
    return Heard(news.human, "", whispered=False, time=now, channel=channel)


def _callers(db: Connection, scene: Scene) -> list[str]:
    whispers = recall(db, scene.bot.key, _MOST_CALLERS, kinds=[WHISPER])
    names = {each.other: None for each in whispers if each.time > scene.now - WHISPER_BACK_S}
    if not names:
        return []
    # Playerbots takes any whisper to a bot for a command.
    humans = {each.name for each in scene.players.values() if not each.flags & BOT}
    return [name for name in names if name and name in humans]


def _memories(db: Connection, key: str, heard: Heard | None) -> list[Memory]:
    found = [*recall(db, key, _RECENT), *recall(db, key, _RECENT_DEEDS, kinds=DEEDS)]
    if heard:
        found += recall(db, key, _ABOUT_SPEAKER, about=heard.speaker.name)
        found = [memory for memory in found if _may_come_up(memory, heard)]
    return sorted(dict.fromkeys(reversed(found)), key=lambda memory: memory.time)


def _may_come_up(memory: Memory, heard: Heard) -> bool:
    """Nobody can ask what another has whispered, and what was just heard is no memory yet."""
    is_theirs = memory.other == heard.speaker.name
    if is_private(memory) and not (is_theirs and heard.whispered):
        return False
    if memory.kind in (PARTY, GUILD) and not (is_theirs and heard.whispered):
        is_same_talk = is_theirs or memory.time > heard.time - _SAME_TALK_S
        if memory.kind != kind_of_speech(heard.channel) or not is_same_talk:
            return False
    if not is_theirs:
        return memory.kind != REPLY
    return memory.kind in (*DEEDS, REPLY) or memory.time < heard.time


def _outings(
    scene: Scene, profile: Profile, options: Options, heard: Heard | None, seed: int
) -> Sequence[str]:
    catalog = scene.desired.at(scene.now).catalog
    capitals, suitable, _ = destinations(catalog, profile.faction, scene.player.level)
    others = sorted((each.zone.id for each in capitals + suitable), key=lambda z: derive(seed, z))
    speakers = [
        zone for zone, name in options.zones.items() if heard and name == heard.speaker.place
    ]
    zones = dict.fromkeys((*speakers, profile.favourite_zone, profile.capital, *others))
    open_zones = [zone for zone in zones if zone in options.zones and zone != scene.player.zone]
    return [options.zones[zone] for zone in open_zones[:_MOST_OUTINGS]]
