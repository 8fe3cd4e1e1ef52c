"""Works out who is a resident, what is open to it, and what its provider is told."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from reconciler.model.day import Intent
from reconciler.model.errors import RealmctlError
from reconciler.model.in_flight import Duty
from reconciler.model.inventory import Bot
from reconciler.model.memory import Memory
from reconciler.model.names import canonical
from reconciler.model.profile import Profile
from reconciler.model.realm.words import quoted
from reconciler.model.world import BOT, DEAD, IN_INSTANCE, WITH_HUMAN, Character, Player, Visit
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.destinations import destinations
from reconciler.plan.generate.dice import derive
from reconciler.plan.generate.places import may_visit
from reconciler.plan.generate.profiles import load_profile
from reconciler.residents.choices import Act, Options
from reconciler.residents.experience import DEEDS, REPLY, WHISPER, place_name
from reconciler.residents.situation import Heard, Person, Situation
from reconciler.store import reads
from reconciler.store.memories import recall, relationships_of

WHISPER_BACK_S = 600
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


def options_of(db: Connection, scene: Scene, heard: Heard | None = None) -> Options:
    """A provider that answers `heard` may whisper only to its speaker, and never tell it aloud."""
    desired, bot, player, duty, _, _ = scene
    pinned = desired.identities[bot.key].zone is not None
    whispered = bool(heard and heard.whispered)
    callers = [name for name in _callers(db, scene) if not heard or name == heard.speaker.name]
    aloud, errands = (Act.SAY, Act.EMOTE), (Act.GO, Act.ACTIVITY)
    bars = (
        (not callers, (Act.WHISPER,), "nobody who is online has whispered to it lately"),
        (whispered, aloud, "a whisper is answered with a whisper"),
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
        tuple(each for each in Intent if not (pinned and each is Intent.QUEST)),
    )


def situation_of(
    db: Connection, scene: Scene, visits: Mapping[int, Visit], heard: Heard | None
) -> Situation:
    desired, bot, player, duty, players, now = scene
    written = desired.identities[bot.key]
    text = reads.profiles(db, [bot.key])[bot.key]
    profile, _ = load_profile(text, level=player.level, written=written, catalog=desired.catalog)
    visit = visits.get(player.zone)
    human = players.get(visit.guid) if visit else None
    company = person(desired, human) if human and human.zone == player.zone else None
    present = heard.speaker if heard else company
    bonds = relationships_of(db, bot.key, written.relationships)
    bonds.sort(key=lambda bond: present is None or bond.other != present.name)
    options = options_of(db, scene, heard)
    if heard is None:
        options = replace(options, barred={**options.barred, Act.WHISPER: "nobody has just asked"})
    seed = derive(bot.blueprint.seed, "decision", round(now, 3))
    return Situation(
        profile=profile,
        level=player.level,
        place=place_name(desired.catalog, player.zone),
        doing=duty.doing.intent if duty.doing else None,
        on_errand=duty.errand is not None and duty.errand_until > now,
        now=now,
        bonds=bonds[:_MOST_BONDS],
        memories=_memories(db, bot.key, heard),
        heard=heard,
        company=company,
        options=options,
        outings=_outings(scene, profile, options, heard, seed),
        seed=seed,
    )


def person(desired: DesiredState, human: Player) -> Person:
    return Person(human.name, human.level, place_name(desired.catalog, human.zone))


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
    if memory.other != heard.speaker.name:
        return memory.kind not in (WHISPER, REPLY)
    if memory.kind == WHISPER and not heard.whispered:
        return False
    return memory.kind in (*DEEDS, REPLY) or memory.time < heard.time


def _outings(
    scene: Scene, profile: Profile, options: Options, heard: Heard | None, seed: int
) -> Sequence[str]:
    capitals, suitable, _ = destinations(scene.desired.catalog, profile.faction, scene.player.level)
    others = sorted((each.zone.id for each in capitals + suitable), key=lambda z: derive(seed, z))
    speakers = [
        zone for zone, name in options.zones.items() if heard and name == heard.speaker.place
    ]
    zones = dict.fromkeys((*speakers, profile.favourite_zone, profile.capital, *others))
    open_zones = [zone for zone in zones if zone in options.zones and zone != scene.player.zone]
    return [options.zones[zone] for zone in open_zones[:_MOST_OUTINGS]]
