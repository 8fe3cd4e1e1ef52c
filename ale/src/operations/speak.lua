-- Has a bot say, whisper or emote, or speak to the humans of its group or guild.

local refusals = require("base.refusals")
local text = require("base.text")
local bots = require("game.bots")
local channels = require("game.channels")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

local MAX_SPEECH_BYTES = 255
local UNIVERSAL = 0

-- The core looks for commands only in a client's packets, but other scripts look for their
-- prefixes in all chat. A bar starts one of the client's links or colours.
local function speakable(words)
    words = text.valid_utf8(words:sub(1, 4 * MAX_SPEECH_BYTES)):gsub(text.CONTROL, " ")
    words = words:gsub("[|\\]", " "):gsub("^[ .!#/@$%%&+=~;:,?-]+", "")
    return (text.shorten(words, MAX_SPEECH_BYTES):gsub(" +$", ""))
end

local function is_human(player)
    return not (player:IsBot() or player:GetBotAI())
end

-- Playerbots takes every whisper to a character with an AI for a command, whatever it says.
local function listener(name)
    local player = world.named(name)
    if not is_human(player) then
        refuse("forbidden", "%s would take a whisper for a bot command", name)
    end
    return player
end

local function tell_humans(player, kind, words, members)
    local readers = channels.filter(members, is_human)
    if not readers[1] then refuse("absent", "no human is there to read it") end
    channels.show(player, kind, words, readers)
end

local function group_of(player)
    local group = player:GetGroup()
    return group and not group:IsBGGroup() and group or refuse("absent", "it is in no party")
end

local function tell_raid(player, words)
    local group = group_of(player)
    local kind = group:IsRaidGroup() and channels.RAID or channels.PARTY
    tell_humans(player, kind, words, group:GetMembers())
end

local function tell_party(player, words)
    local five = channels.party_of(player, group_of(player))
    if not channels.filter(five, is_human)[1] then return tell_raid(player, words) end
    tell_humans(player, channels.PARTY, words, five)
end

local function tell_guild(player, words)
    local guild = player:GetGuild() or refuse("absent", "it is in no guild")
    tell_humans(player, channels.GUILD, words, guild:GetMembers())
end

local function say(player, words)
    channels.hush()
    player:Say(words, UNIVERSAL)
end

local MODES = {
    say = say, party = tell_party, raid = tell_raid, guild = tell_guild,
    emote = function(player, words) player:TextEmote(words) end,
    whisper = function(player, words, to) player:Whisper(words, UNIVERSAL, listener(to)) end,
}

function operation.run(op)
    expect(MODES[op.mode], "`mode` is say, whisper, emote, party, raid or guild")
    local words = type(op.text) == "string" and speakable(op.text) or ""
    expect(words ~= "", "`text` has nothing to say")
    local entry, player = bots.claim(op)
    MODES[op.mode](player, words, op.to)
    return { who = world.who(entry, player), text = words }
end

return operation
