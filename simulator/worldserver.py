"""The simulated worldserver, with the means to stage a scene on it and to look at the result."""

import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count, islice, product
from typing import Any

from simulator import (
    accounts,
    chat,
    combat,
    console,
    guilds,
    inventory,
    lifecycle,
    manager,
    orders,
    persistence,
    sleep,
    social,
)
from simulator.databases import REALM_ID
from simulator.dbqueue import insert, update
from simulator.entities import BODY, Item, Player, Unit
from simulator.errors import SceneError
from simulator.factory import creature_near
from simulator.gamedata import STARTS, Point, point_in
from simulator.process import Process
from simulator.scripting.binding import Achievement, Quest
from simulator.templates import gear_entry

_RANDOM_BOT_ACCOUNT = 1
_CHANNEL = 17


def made_up_names(start: str) -> Iterator[str]:
    return (start + "".join(letters) for letters in product(*["aeiou", "bdklnrst"] * 3))


class Worldserver(Process):
    """`Process` has `start`, `tick`, `stop`, `crash`, `restart`, `command`, `lua` and `fatal`.

    `log` holds the server's log and `lua_errors` the scripts' errors. `faults` has the knobs.
    Staging raises hooks at once; rows follow in a later tick. Names ignore letter case.
    Plain states need no method: `server.player("Zaku").casting = True`, or `on_flight`.
    """

    @property
    def players(self) -> dict[str, Player]:
        """Who is logged in, by name. `in_world` is false for someone between maps."""
        return dict(self.world.by_name) if self.running else {}

    @property
    def duplicates(self) -> list[Player]:
        """Second copies, made by logging in a bot that was between maps."""
        return self.world.duplicates

    def player(self, name: str) -> Player:
        if player := self.world.by_name.get(name.capitalize()):
            return player
        raise SceneError(f"{name} is not online")

    def guid(self, name: str) -> int:
        if guid := self.world.guid_by_name.get(name.capitalize()):
            return guid
        raise SceneError(f"Character '{name}' does not exist.")

    def add_account(self, name: str, password: str = "", *, gm_level: int = 0) -> int:
        """Make the account unless it is there, and give its id. The server may be stopped."""
        username = accounts.upper(name)
        if rows := self.databases.rows("account", username=username):
            return int(rows[0]["id"])
        self.databases.insert(
            "account", accounts.credentials(name, password or secrets.token_hex())
        )
        number = self.add_account(name)
        self.databases.insert("realmcharacters", {"realmid": REALM_ID, "acctid": number})
        if gm_level:
            self.databases.insert("account_access", {"id": number, "gmlevel": gm_level})
        return number

    def add_character(
        self, name: str, account: int, *, race: int = 1, class_id: int = 1, level: int = 1
    ) -> int:
        """Make an offline character, as a game client would, and give its guid."""
        name = name.capitalize()
        if self.databases.rows("characters", name=name):
            raise SceneError(f"the name {name} is taken")
        if (race, class_id) not in STARTS:
            raise SceneError(f"race {race} cannot have class {class_id}")
        if self.running:
            guid = self.world.next_guid
            self.world.remember(guid, name, account)
        else:
            guid = max((row["guid"] for row in self.databases.rows("characters")), default=0) + 1
        row = {"guid": guid, "account": account, "name": name, "race": race, "class": class_id}
        row |= {"level": level, "health": 1_000_000, "taximask": "", "innTriggerId": 0}
        row |= persistence.position_columns(STARTS[race, class_id])
        self.databases.insert("characters", row | {"creation_date": self._timestamp()})
        held = {"numchars": len(self.databases.rows("characters", account=account))}
        self._set("realmcharacters", held, acctid=account)
        return guid

    def add_human(self, name: str, *, account: str = "", online: bool = False, **kind: int) -> int:
        """Make a character on an account that a person has used, and give its guid.

        `kind` takes `race`, `class_id` and `level`. The account is named after it by default.
        """
        number = self.add_account(account or name)
        self._set("account", {"last_login": self._timestamp(), "os": "Win"}, id=number)
        guid = self.add_character(name, number, **kind)
        if online:
            self.login(name)
        return guid

    def add_random_bots(self, number: int, *, chosen: int = 0) -> list[int]:
        """Make Playerbots' own bots, ten to a `RNDBOT` account, and give their guids.

        The manager has picked the first `chosen`: they log in, now and after each start, unless
        Playerbots' `RandomBotAutologin` is off.
        """
        taken = {row["name"] for row in self.databases.rows("characters")}
        used = {row["username"] for row in self.databases.rows("account")}
        usernames = (f"RNDBOT{n}" for n in count() if f"RNDBOT{n}" not in used)
        names = (name for name in made_up_names("Rnd") if name not in taken)
        kinds, guids = [kind for kind in STARTS if kind[1] != 6], list[int]()
        for index, name in enumerate(islice(names, number)):
            if index % 10 == 0:
                account = self.add_account(next(usernames))
                row = {"account_id": account, "account_type": _RANDOM_BOT_ACCOUNT}
                self.databases.insert("playerbots_account_type", row)
            (race, class_id), level = kinds[index * 7 % len(kinds)], 1 + index * 13 % 80
            guids.append(
                self.add_character(name, account, race=race, class_id=class_id, level=level)
            )
        self._choose(guids[:chosen])
        return guids

    def keep_random_bots(self, number: int) -> None:
        """The manager picks bots until it has `number`: from its accounts first, then new ones."""
        rows = self.databases.rows
        accounts = {row["account_id"] for row in rows("playerbots_account_type")}
        chosen = {row["bot"] for row in rows("playerbots_random_bots", event="add")}
        own = [row for row in rows("characters") if row["account"] in accounts]
        lacking = max(number - len(chosen), 0)
        spare = [row for row in own if row["guid"] not in chosen][:lacking]
        for account in {row["account"] for row in spare}:
            assigned = {"account_type": _RANDOM_BOT_ACCOUNT}
            self._set("playerbots_account_type", assigned, account_id=account)
        self._choose([row["guid"] for row in spare])
        self.add_random_bots(lacking - len(spare), chosen=lacking)

    def _choose(self, guids: list[int]) -> None:
        event = {"owner": 0, "time": int(self._setup.now()), "validIn": 31_104_000, "value": 1}
        rows = (event | {"bot": guid, "event": "add"} for guid in guids)
        self.databases.insert("playerbots_random_bots", *rows)
        if self.running:
            manager.add_random_bots(self.world, guids)

    def _timestamp(self) -> datetime:
        return datetime.fromtimestamp(int(self._setup.now()), UTC).replace(tzinfo=None)

    def _set(self, table: str, values: dict[str, Any], **equal: int) -> None:
        with self.databases.engine_of(table).begin() as connection:
            connection.execute(*update(table, values, **equal))

    def login(self, name: str) -> Player:
        """A person logs in to the character, whoever's it is. If it is a bot now, that logs out."""
        world, guid = self.world, self.guid(name)
        manager.log_out_bot(world, guid)
        if guid in world.players:
            raise SceneError(f"{name} is online already")
        # A client's login waits for the writes ahead of it.
        world.db.commit(float("inf"))
        if not (player := persistence.load(world, guid, is_bot=False)):
            raise SceneError(f"{name} cannot log in")
        self._set("account", {"last_login": self._timestamp(), "os": "Win"}, id=player.account)
        lifecycle.enter_world(player)
        return player

    def login_bot(self, name: str) -> None:
        """Someone else calls `AddPlayerBot`. It takes two ticks, 10 ms apart."""
        manager.add_bot(self.world, self.guid(name))

    def logout(self, name: str) -> None:
        player = self.player(name)
        if player.ai:
            manager.log_out_bot(self.world, player.guid)
        else:
            lifecycle.leave_world(player)

    def zone(self, name: str, zone: int) -> None:
        """Put the player in a zone, at once. 1581, 2717 and 3277 are instances."""
        if not (point := point_in(zone)):
            raise SceneError(f"no zone has the area id {zone}")
        self.move(name, point)

    def move(self, name: str, point: tuple[Any, ...], *, arrive: bool = True) -> None:
        """Teleport to `(map, x, y, z)`. Without `arrive`, it lands in the next tick."""
        if not lifecycle.teleport(self.player(name), Point(*point)):
            raise SceneError(f"{point} is no place in the world")
        if arrive:
            lifecycle.arrive(self.player(name))

    def say(self, name: str, text: str, mode: str = "say") -> bool:
        """`mode` is say, yell, emote, party, raid or guild. False if a hook blocked it."""
        speaker = self.player(name)
        before = chat.last_said(speaker)
        if chat.speak(speaker, mode, text) and mode in ("party", "raid") and speaker.group:
            orders.hear(speaker.group.online, text, speaker)
        # A hook that blocks a line may show it to the humans itself.
        return chat.last_said(speaker) is not before

    def type_command(self, name: str, text: str) -> None:
        """A dot command in game. Only a script's are simulated."""
        console.run_in_game(self.player(name), text)

    def say_in_channel(self, name: str, text: str) -> bool:
        """In General. Playerbots hands it to every bot, wherever that is."""
        speaker = self.player(name)
        heard = False not in self.fire("player", 22, speaker, text, _CHANNEL, 0, 1)
        bots = [*self.world.bots.values()] if heard else []
        for bot in bots if text.partition(" ")[0] == "lfg" else ():
            if bot.faction == speaker.faction:
                sleep.disturb(bot)
        orders.hear([bot for bot in bots if bot.guid not in self.world.sleepers], text, speaker)
        return heard

    def whisper(self, name: str, to: str, text: str) -> bool:
        speaker, listener = self.player(name), self.player(to)
        before = chat.last_said(speaker)
        if chat.speak(speaker, "whisper", text, listener):
            sleep.disturb(listener)
            orders.hear([listener], text, speaker)
        return chat.last_said(speaker) is not before

    def whisper_as_addon(self, name: str, to: str, prefix: str, text: str) -> bool:
        speaker, listener = self.player(name), self.player(to)
        whisper = chat.CHAT_TYPES["whisper"]
        heard = False not in self.fire("server", 30, speaker, whisper, prefix, text, listener)
        orders.hear([listener] if heard else (), f"{prefix}\t{text}", speaker)
        return heard

    def trade(self, name: str, bot: str, offered: orders.Offer, asked: orders.Offer) -> bool:
        return orders.trade(self.player(name), self.player(bot), offered, asked)

    def invite(self, name: str, invited: str) -> bool:
        """Invite to a group; true if it joined. A bot takes the human as its master."""
        return social.invite(self.player(name), self.player(invited))

    def leave_group(self, name: str) -> None:
        social.leave_group(self.world, self.guid(name))

    def kick(self, name: str) -> bool:
        """Its group's leader removes it."""
        return social.leave_group(self.world, self.guid(name), method=1)

    def guild(self, guild_name: str, *members: str) -> None:
        """Put characters in a guild. A new guild is led by the first of them."""
        guids = [self.guid(member) for member in members]
        guild = self.world.guilds.get(guild_name.upper())
        guild = guild or guilds.create_guild(self.world, guild_name, guids[0])
        for guid in guids:
            guilds.join_guild(guild, guid)

    def befriend(self, name: str, friend: str) -> None:
        row = {"guid": self.guid(name), "friend": self.guid(friend), "flags": 1}
        self.world.db.write("characters", insert("character_social", row))

    def hit(self, name: str, damage: int, path: str = "spell", *, by: str | None = None) -> None:
        """Hurt a player. The attacker is the player `by`, or else a creature, Test Ogre.

        `path` is direct, melee (which adds half after its early hook), spell, periodic, instakill,
        environment (the victim is the attacker) or orphaned (no attacker, so no hook).
        """
        victim = self.player(name)
        if path == "orphaned":
            combat.deal_damage(None, victim, damage)
        else:
            attacker = victim if path == "environment" else self._attacker(victim, by)
            combat.deal_damage(attacker, victim, damage, path)

    def kill(self, name: str, *, by: str | None = None) -> None:
        """Kill outright, as `Unit:Kill` does: no damage hook sees it."""
        combat.kill(self._attacker(self.player(name), by), self.player(name))

    def resurrect(self, name: str) -> None:
        combat.resurrect(self.player(name), 0.5)

    def enter_combat(self, name: str) -> None:
        player = self.player(name)
        lifecycle.start_combat(player, self._attacker(player, None))

    def leave_combat(self, name: str) -> None:
        lifecycle.stop_combat(self.player(name))

    def _attacker(self, victim: Player, by: str | None) -> Unit:
        return self.player(by) if by else creature_near(victim, "Test Ogre")

    def give_item(self, name: str, entry: int, number: int = 1) -> Item | None:
        """Put items in the bags. An entry that `templates` doesn't name is junk, one to a slot."""
        return inventory.add(self.player(name), entry, number)

    def wear(self, name: str, slot: int, quality: int) -> Item:
        """Put gear of the player's level in a slot (0 to 18), in place of what was there."""
        player = self.player(name)
        return inventory.create(player, gear_entry(slot, quality, player.level), 1, (BODY, slot))

    def give_xp(self, name: str, amount: int) -> None:
        lifecycle.give_xp(self.player(name), amount)

    def achieve(self, name: str, achievement: int) -> None:
        self.world.ale.player_event(45, self.player(name), Achievement(achievement))

    def accept_quest(self, name: str, quest: int) -> None:
        self.world.ale.player_event(63, self.player(name), Quest(quest))

    def weather(self, zone: int, state: int, grade: float) -> None:
        self.world.ale.fire("server", 25, zone, state, grade)

    def game_event(self, event: int, *, active: bool = True) -> None:
        self.world.set_game_event(event, active)

    def fire(self, family: str, event: int, *arguments: object) -> list[Any]:
        """Raise any hook of server, player, creature, group or guild, and give what it returns."""
        return self.world.ale.fire(family, event, *arguments)
