-- Who is in the world.

local json = require("base.json")
local refusals = require("base.refusals")
local settings = require("base.settings")
local text = require("base.text")

local expect, refuse = refusals.expect, refusals.refuse
local format = string.format

-- Lookups miss anyone between maps, so presence is kept from the login and logout hooks.
local present = {} -- guid: what was last seen of the player, and what this script holds for it
local humans = {} -- the same entries, for humans only
local armored = {} -- the same entries, for the protected only
local loading = {} -- guid: the target of a login that was asked for and has not been checked yet
local protected = {} -- folded name: true

local world = {
    present = present, humans = humans, armored = armored, loading = loading, protected = protected,
    NO_REAL_GUILD = 0x7FFFFFFF, -- what game/guilds.lua gives a bot while it logs in
}

local IN_FLIGHT = 0x100

local function is_bot(player)
    if player.IsBot then return player:IsBot() end
    return player:GetPlayerIP() == "bot"
end

local function guild_of(player)
    local id = player:GetGuildId()
    return id == world.NO_REAL_GUILD and 0 or id
end

function world.add(guid, account, name, bot)
    local entry = {
        guid = guid, account = account, name = name, key = text.fold(name), bot = bot,
        head = format("[%d,%d,%s,", guid, account, json.quote(name)),
        level = 0, map = 0, zone = 0, guild = 0,
    }
    present[guid] = entry
    humans[guid] = not bot and entry or nil
    armored[guid] = protected[entry.key] and entry or nil
    return entry
end

function world.admit(player)
    local entry = world.add(player:GetGUIDLow(), player:GetAccountId(), player:GetName(),
        is_bot(player))
    entry.level, entry.map = player:GetLevel(), player:GetMapId()
    entry.guild = guild_of(player)
    return entry
end

function world.remove(guid)
    present[guid], humans[guid], armored[guid] = nil, nil, nil
end

local function has_other_human(group, guid)
    if next(humans) == nil then return false end
    for _, member in ipairs(group:GetMembers()) do
        local other = member:GetGUIDLow()
        if humans[other] and other ~= guid then return true end
    end
    return false
end

-- Brings the entry up to date, and returns the player unless it is between maps.
function world.look(entry, player)
    if not player then
        player = GetPlayerByGUID(entry.guid)
    elseif not player:IsInWorld() then
        player = nil
    end
    entry.in_transit = not player or player:HasUnitState(IN_FLIGHT)
    if not player then return nil end
    entry.level, entry.guild = player:GetLevel(), guild_of(player)
    entry.map, entry.zone = player:GetMapId(), player:GetZoneId()
    entry.dead, entry.fighting = not player:IsAlive(), player:IsInCombat()
    entry.in_instance = player:GetInstanceId() ~= 0
    local group = player:GetGroup()
    entry.grouped = group ~= nil
    entry.with_human = entry.grouped and has_other_human(group, entry.guid)
    return player
end

local function flags(entry)
    return (entry.bot and 1 or 0) + (entry.dead and 2 or 0) + (entry.fighting and 4 or 0)
        + (entry.in_instance and 8 or 0) + (entry.grouped and 16 or 0)
        + (entry.with_human and 32 or 0)
        + (entry.conduct and entry.conduct.intent == "paused" and 64 or 0)
        + (entry.in_transit and 128 or 0)
        + (entry.serving and 256 or 0)
        + (entry.party and 1024 or 0)
        + (entry.team and 4096 or 0)
end

-- The protocol's player array as it is now, encoded.
function world.row(entry, player)
    world.look(entry, player)
    return format("%s%d,%d,%d,%d,%d]",
        entry.head, entry.level, entry.map, entry.zone, flags(entry), entry.guild)
end

function world.who(entry, player)
    return json.verbatim(world.row(entry, player))
end

function world.is_near(player, map, x, y, yards)
    return player:GetMapId() == map
        and (player:GetX() - x) ^ 2 + (player:GetY() - y) ^ 2 <= yards ^ 2
end

-- The entry of whoever has this guid, asking the server too in case a hook was missed.
function world.find(guid)
    if present[guid] then return present[guid] end
    local player = GetPlayerByGUID(guid)
        or settings.has_playerbots() and GetRandomPlayerbotMgr():GetPlayerBot(guid)
    return player and world.admit(player) or nil
end

function world.named(name)
    expect(text.is_name(name), "a player is given by its name")
    return GetPlayerByName(name) or refuse("absent", "%s is not in the world", name)
end

return world
