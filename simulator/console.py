"""Console commands, with the real server's words. Adding one is one decorated function."""

import inspect
import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from simulator import accounts, combat, guilds, lifecycle, pdump, persistence, social
from simulator.databases import REALM_ID, REALM_NAME
from simulator.dbqueue import delete, insert, update
from simulator.entities import Player, World
from simulator.gamedata import (
    CLASSES,
    CONTINENTS,
    MAX_LEVEL,
    RACES,
    STARTS,
    ZONES,
    Point,
    data_file,
)
from simulator.scripting.binding import ChatHandler

VERSION = f"AzerothCore rev. simulation ({REALM_NAME}: no game server stands behind it)"


class CommandReply(NamedTuple):
    ok: bool
    text: str


class _Refused(Exception):
    """The command failed with this text or, given none, with its syntax."""


_Command = Callable[..., str]
_COMMANDS: dict[str, _Command] = {}
_USAGE: dict[str, str] = json.loads(data_file("usage.json"))["usage"]


def _command(words: str) -> Callable[[_Command], _Command]:
    def register(function: _Command) -> _Command:
        _COMMANDS[words] = function
        return function

    return register


def _reply(ok: bool, text: str) -> CommandReply:
    """Lines end in CR LF, but for those between the alternatives of a parsing error."""
    return CommandReply(ok, re.sub("\n(?!Or:)", "\r\n", text + "\n") if text else "")


def run(world: World, text: str) -> CommandReply:
    text = text.removeprefix(".")
    if text.lower().startswith("reload ale"):
        world.ale.reload_wanted = True
        return _reply(True, "")
    handler = ChatHandler()
    if False in world.ale.fire("player", 42, None, text, handler):
        return CommandReply(True, "".join(f"{line}\r\n" for line in handler.lines))
    given = text.split()
    for name, function in _COMMANDS.items():
        words = name.split()
        # Any word may be cut short, as in `tele name`.
        if len(given) >= len(words) and all(map(str.startswith, words, map(str.lower, given))):
            arguments = given[len(words) :]
            try:
                try:
                    inspect.signature(function).bind(world, *arguments)
                except TypeError:
                    raise _Refused from None
                return _reply(True, function(world, *arguments))
            except _Refused as refusal:
                return _reply(False, str(refusal) or _USAGE.get(name, f"Syntax: .{name}"))
    return _reply(False, _unknown(text))


def run_in_game(player: Player, text: str) -> None:
    world, handler, text = player.world, ChatHandler(), text.removeprefix(".")
    if False not in world.ale.fire("player", 42, player, text, handler):
        handler.lines.append(f"Command '{text}' does not exist")
    for line in handler.lines:
        world.note(f"To {player.name}: {line}")


def _unknown(text: str) -> str:
    word = text.partition(" ")[0].lower()
    if related := [f"|- {name}" for name in _COMMANDS if name.startswith(f"{word} ")]:
        return "\n".join([f"### USAGE: .{word} ...", "Possible subcommands:", *related])
    return f"Command '{text}' does not exist"


def _character(world: World, name: str) -> int:
    guid = int(name) if name.isdecimal() else world.guid_by_name.get(name.capitalize(), 0)
    if guid not in world.characters:
        raise _Refused(f"Character '{name}' does not exist.")
    return guid


def _account(world: World, name: str) -> Any:
    rows = world.db.rows("account", username=accounts.upper(name))
    if not rows:
        raise _Refused(f"Account not exist: {accounts.upper(name)}")
    return rows[0]


def _number(text: str, lowest: int, highest: int) -> int:
    if not text.removeprefix("-").isdecimal() or not lowest <= int(text) <= highest:
        raise _Refused
    return int(text)


@_command("server info")
def _server_info(world: World) -> str:
    humans, diff = sum(not player.is_bot for player in world.players.values()), world.diff_ms
    return f"""{VERSION}
Connected players: {humans}. Characters in world: {len(world.players)}.
Connection peak: {humans}.
Server uptime: {(world.ms() - world.started_ms) // 1000} second(s)
Update time diff: {diff}ms. Last 500 diffs summary:
|- Mean: {diff}ms
|- Median: {diff}ms
|- Percentiles (95, 99, max): {diff}ms, {diff}ms, {diff}ms"""


@_command("server motd")
def _server_motd(world: World) -> str:
    locales = ("enUS", "koKR", "frFR", "deDE", "zhCN", "zhTW", "esES", "esMX", "ruRU")
    lines = (f"{locale}: Welcome to an AzerothCore server." for locale in locales)
    return "\n".join(["Current Message of the day:", *lines])


@_command("account create")
def _account_create(world: World, name: str, password: str, email: str = "") -> str:
    if len(name) > 17:
        raise _Refused(
            "Account name can't be longer than 17 characters (client limit), account not created!"
        )
    if len(password) > 16:
        raise _Refused(
            "An account password can NOT be longer than 16 characters (client limit). "
            "Account NOT created."
        )
    if world.db.rows("account", username=accounts.upper(name)):
        raise _Refused("Account with this name already exist!")
    row = accounts.credentials(name, password) | {"email": accounts.upper(email)}
    world.db.write(
        "auth",
        insert("account", row),
        then=lambda: persistence.recount(world, _account(world, name)["id"]),
    )
    return f"Account created: {name}"


@_command("account delete")
def _account_delete(world: World, name: str) -> str:
    account = _account(world, name)
    guids = [guid for guid, (_, owner) in world.characters.items() if owner == account["id"]]
    for player in world.online(guids):
        if player.is_bot:
            world.abort(f"account delete while its bot {player.name} is online")
        lifecycle.leave_world(player)
    for guid in guids:
        _erase(world, guid)
    gone = [delete(table, id=account["id"]) for table in ("account", "account_access")]
    world.db.write("auth", *gone, delete("realmcharacters", acctid=account["id"]))
    return f"Account deleted: {account['username']}"


@_command("account set gmlevel")
def _account_set_gmlevel(world: World, name: str, level: str, realm: str) -> str:
    account = _account(world, name)
    key = {"id": account["id"], "RealmID": _number(realm, -1, REALM_ID)}
    row = key | {"gmlevel": _number(level, 0, 3)}
    world.db.write("auth", delete("account_access", **key), insert("account_access", row))
    return f"You change security level of account {account['username']} to {level}."


@_command("account set password")
def _account_set_password(world: World, name: str, password: str, again: str) -> str:
    account = _account(world, name)
    if password != again:
        raise _Refused("The new passwords do not match")
    world.db.write("auth", update("account", accounts.credentials(name, again), id=account["id"]))
    return "The password was changed"


@_command("account set addon")
def _account_set_addon(world: World, name: str, addon: str) -> str:
    account = _account(world, name)
    world.db.write("auth", update("account", {"expansion": _number(addon, 0, 2)}, id=account["id"]))
    who = f"{account['username']} (Id: {account['id']})"
    return f"Account {who} have up to {addon} expansion allowed now."


@_command("pdump load")
def _pdump_load(world: World, file: str, owner: str, name: str = "", guid: str = "0") -> str:
    rows = world.db.rows("account", username=accounts.upper(owner))
    if not rows and owner.isdecimal():
        rows = world.db.rows("account", id=int(owner))
    if not rows:
        raise _Refused(f"Account '{accounts.upper(owner)}' does not exist.")
    account, wanted = rows[0], _number(guid, 0, 2**32 - 1)
    if name and not pdump.is_valid_name(world, name):
        raise _Refused("Invalid character name!")
    if wanted in world.characters:
        raise _Refused(f"Character guid {wanted} in use!")
    if len(world.db.rows("characters", account=account["id"])) >= 10:
        who = f"{account['username']} ({account['id']})"
        raise _Refused(f"Account {who} have max amount allowed characters (client limit)")
    try:
        text = (world.setup.workdir / file).read_text(encoding="utf-8", errors="replace")
        number = wanted if 0 < wanted < world.next_guid else world.next_guid
        pdump.load(world, text, account["id"], name.capitalize(), number)
    except OSError:
        raise _Refused(f"Failed to open file: {file}") from None
    except pdump.BrokenDump:
        raise _Refused("Dump file have broken data!") from None
    return "Character loaded successfully!"


def _erase(world: World, guid: int) -> None:
    guilds.leave_guild(world, guid)
    social.leave_group(world, guid)
    persistence.erase(world, guid)


@_command("character erase")
def _character_erase(world: World, name: str) -> str:
    guid = _character(world, name)
    name, account = world.characters[guid]
    if (player := world.players.get(guid)) and not player.is_bot:
        lifecycle.leave_world(player)
    _erase(world, guid)
    username = "".join(row["username"] for row in world.db.rows("account", id=account))
    return f"Player {name} (Guid: {_full_guid(guid)}) Account {username} (Id: {account}) deleted."


def _full_guid(guid: int) -> str:
    return f"GUID Full: 0x{guid:016x} Type: Player Low: {guid}"


@_command("pinfo")
def _pinfo(world: World, name: str) -> str:
    """The real one adds lines about the connection, money and time played."""
    if not (rows := world.db.rows("characters", guid=_character(world, name))):
        raise _Refused
    row, player = rows[0], world.players.get(rows[0]["guid"])
    account = world.db.rows("account", id=row["account"])[0]
    place, zone = (player.position.map, player.zone) if player else (row["map"], row["zone"])
    kind = f"{RACES[row['race']]['name']}, {CLASSES[row['class']]['name']}"
    who = row["name"] if player else f"(offline) {row['name']}"
    return f"""¦ Player  {who} (guid: {_full_guid(row["guid"])})
¦ Account: {account["username"]} (ID: {account["id"]}),
¦ Level: {player.level if player else row["level"]}
¦ Race: {"Female" if row["gender"] else "Male"} {kind}
¦ Alive ?: {"No" if player and not player.alive else "Yes"}
¦ Map: {CONTINENTS.get(place, place)}, Zone: {ZONES[zone]["name"] if zone in ZONES else zone}"""


@_command("character level")
def _character_level(world: World, name: str, wanted: str) -> str:
    try:
        guid = _character(world, name)
    except _Refused as refusal:
        number = f"Value '{name}' is not valid for type short."
        raise _Refused(f'Either: "{number}"\nOr:     "{refusal}"') from None
    level = min(_number(wanted, 1, 2**15 - 1), MAX_LEVEL)
    if player := world.players.get(guid):
        lifecycle.set_level(player, level)
    else:
        world.db.write("characters", update("characters", {"level": level, "xp": 0}, guid=guid))
    return f"You changed level of {world.characters[guid][0]} to {level}."


@_command("teleport name")
def _teleport_name(world: World, name: str, place: str) -> str:
    guid = _character(world, name)
    name, player = world.characters[guid][0], world.players.get(guid)
    if place == "$home" and player:
        lifecycle.teleport(player, STARTS[player.race, player.class_id])
        return ""
    places = (row for row in world.db.rows("game_tele") if place.lower() in row["name"].lower())
    if not (row := next(places, None)):
        raise _Refused(f"Teleport location '{place}' does not exist.")
    if player:
        lifecycle.teleport(player, Point.of_row(row))
    else:
        columns = persistence.position_columns(Point.of_row(row))
        world.db.write("characters", update("characters", columns, guid=guid))
    return f"You are teleporting {name}{'' if player else ' (offline)'} to {row['name']}."


@_command("revive")
def _revive(world: World, name: str) -> str:
    guid = _character(world, name)
    if player := world.players.get(guid):
        combat.resurrect(player, 0.5)
        persistence.save(player)
    else:
        for row in world.db.rows("characters", guid=guid):
            flags = {"at_login": row["at_login"] | persistence.RESURRECT}
            world.db.write("characters", update("characters", flags, guid=guid))
    return ""


@_command("kick")
def _kick(world: World, name: str, *reason: str) -> str:
    if not (player := world.find_named(name)):
        raise _Refused
    if not player.is_bot:
        lifecycle.leave_world(player)
    return f"Player {player.name} kicked."


def _quoted(words: tuple[str, ...]) -> str:
    if not (match := re.fullmatch('"([^"]+)"|([^" ]+)', " ".join(words))):
        raise _Refused
    return match[1] or match[2]


@_command("guild create")
def _guild_create(world: World, leader: str, *name: str) -> str:
    if not (player := world.players.get(_character(world, leader))):
        raise _Refused("Player not found!")
    if player.guild:
        raise _Refused("Player already has a guild!")
    if _quoted(name).upper() in world.guilds:
        raise _Refused(f"The guild name '{_quoted(name)}' is already taken")
    if not guilds.is_charter_name(world, _quoted(name)):
        raise _Refused("Incorrect values.")
    guilds.create_guild(world, _quoted(name), player.guid)
    return ""


@_command("guild invite")
def _guild_invite(world: World, who: str, *name: str) -> str:
    guid, guild = _character(world, who), world.guilds.get(_quoted(name).upper())
    if not (guild and guilds.join_guild(guild, guid)):
        raise _Refused
    return ""


@_command("guild uninvite")
def _guild_uninvite(world: World, who: str) -> str:
    if (guid := _character(world, who)) not in world.guild_of:
        raise _Refused
    guilds.leave_guild(world, guid)
    return ""


@_command("guild rank")
def _guild_rank(world: World, who: str, rank: str) -> str:
    guild = world.guild_of.get(guid := _character(world, who))
    if not (guild and rank.isdigit() and guilds.change_rank(guild, guid, int(rank))):
        raise _Refused
    return ""


@_command("guild delete")
def _guild_delete(world: World, *name: str) -> str:
    if not (guild := world.guilds.get(_quoted(name).upper())):
        raise _Refused
    guilds.disband(guild)
    return ""


@_command("saveall")
def _saveall(world: World) -> str:
    for player in list(world.players.values()):
        persistence.save(player)
    return "All players saved."


@_command("announce")
def _announce(world: World, word: str, *words: str) -> str:
    world.note(" ".join(["[SERVER]", word, *words]))
    return ""


@_command("playerbots rndbot stats")
def _rndbot_stats(world: World) -> str:
    world.note(f"Random Bots Stats: {len(world.bots)} online")
    return ""


@_command("reload config")
def _reload_config(world: World) -> str:
    world.ale.fire("server", 9, True)
    return ""


@_command("reload reserved_name")
@_command("reload profanity_name")
def _reload_names(world: World) -> str:
    pdump.load_reserved_names(world)
    return ""
