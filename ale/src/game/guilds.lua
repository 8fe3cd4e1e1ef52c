-- Our bots' guilds, and how they are kept out of Playerbots' random ones.
--
-- Its manager puts every bot that it logs in into one, or founds one for it, unless the bot has a
-- guild. So until the manager has it, a bot of ours seems to have one. Nothing saves that field.

local refusals = require("base.refusals")
local settings = require("base.settings")
local shapes = require("base.shapes")
local text = require("base.text")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse

local guilds = {}

local GUILD_FIELD, TABARD = 151, 5976

function guilds.shield(entry, player)
    if player:GetGuildId() == 0 and settings.playerbots("RandomBotGuildCount") ~= 0 then
        entry.lacked_tabard = not player:HasItem(TABARD)
        player:SetUInt32Value(GUILD_FIELD, world.NO_REAL_GUILD)
    end
end

function guilds.unshield(entry, player)
    if player:GetGuildId() ~= world.NO_REAL_GUILD then return end
    player:SetUInt32Value(GUILD_FIELD, 0)
    -- The manager hands one to each bot that has a guild.
    if entry.lacked_tabard then player:RemoveItem(TABARD, 1) end
end

function guilds.named(op)
    expect(type(op.guild) == "string", "`guild` is a guild's name")
    return GetGuildByName(op.guild)
        or refuse("failed", "there is no guild %s; found it in the game first", op.guild)
end

local function is_master(master)
    return type(master) == "table" and shapes.is_id(master.guid) and text.is_name(master.name)
end

-- The operation's guild, if one of the bots that it names still leads it.
function guilds.led_by_ours(op)
    expect(shapes.is_list(op.masters, is_master), "`masters` is a list of guids with their names")
    local guild = guilds.named(op)
    local leader = GetGUIDLow(guild:GetLeaderGUID())
    for _, master in ipairs(op.masters) do
        if master.guid == leader then return guild, leader end
    end
    refuse("busy", "%s has another leader now", op.guild)
end

-- When its last member leaves, a guild is gone, and its bank with it.
function guilds.leave(entry, player)
    local old = player:GetGuild()
    if not old then return end
    if old:GetMemberCount() == 1 and tostring(old:GetTotalBankMoney()) ~= "0" then
        refuse("failed", "%s is the last member of %s, which has money in its bank; disband it "
            .. "in the game first", entry.name, old:GetName())
    end
    old:DeleteMember(player)
end

function guilds.standing(entry, player)
    return { who = world.who(entry, player), rank = player:GetGuildRank() }
end

return guilds
