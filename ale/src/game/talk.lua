-- Reports what humans say, and keeps Playerbots from answering where a resident will.

local log = require("base.log")
local text = require("base.text")
local bot_orders = require("game.bot_orders")
local channels = require("game.channels")
local voices = require("game.voices")
local world = require("game.world")
local link = require("wire.link")
local outbox = require("wire.outbox")

local humans, present = world.humans, world.present

local talk = {}

local MAX_CHAT_BYTES, EARSHOT_YARDS, MAX_NEAR = 512, 40, 50
local GAME_MASTER = 2
-- By chat type; a leader's words have types of their own.
local GROUP_CHANNELS = { [2] = "party", [51] = "party", [3] = "raid", [39] = "raid" }

local function party_of(player)
    local group, guids = player:GetGroup(), {}
    for _, member in ipairs(group and group:GetMembers() or {}) do
        guids[#guids + 1] = member:GetGUIDLow()
    end
    return guids[1] and guids
end

-- Those who are named come first, and then residents, since the list is cut short.
local function bots_among(players, words)
    local folded, named, voiced, others = text.fold(words), {}, {}, {}
    for _, player in ipairs(players) do
        local guid = player:GetGUIDLow()
        local list = not voices.has(guid) and others
            or folded:find(present[guid].key, 1, true) and named or voiced
        if not humans[guid] then list[#list + 1] = guid end
    end
    local guids = {}
    for _, list in ipairs({ named, voiced, others }) do
        for index = 1, math.min(#list, MAX_NEAR - #guids) do guids[#guids + 1] = list[index] end
    end
    return guids, #named + #voiced > 0 and link.is_up()
end

local function on_say(entry, player, words)
    if entry.bot then return end
    local near, answered = bots_among(player:GetPlayersInRange(EARSHOT_YARDS), words)
    if answered then channels.hush() end
    outbox.tell("chat", entry, player,
        { text = text.shorten(words, MAX_CHAT_BYTES), near = near, party = party_of(player) })
end

-- Playerbots answers anyone else's talk with "Invite me to your group first".
local function commands(human, bot)
    local ai = bot:GetBotAI()
    local master = ai and ai:GetMaster()
    return master and master:GetGUIDLow() == human:GetGUIDLow() or human:GetGMRank() >= GAME_MASTER
end

local function on_whisper(entry, player, words, _, receiver)
    local to = present[receiver:GetGUIDLow()]
    if not to or entry.bot and to.bot then return end
    local verdict = to.bot and bot_orders.judge(words)
    outbox.tell("whisper", entry, player, {
        text = text.shorten(words, MAX_CHAT_BYTES), to = world.who(to, receiver),
        order = verdict == "order" or nil, party = to.bot and party_of(receiver) or nil,
    })
    if verdict == "order" or not (voices.has(to.guid) and link.is_up()) then return end
    -- A master's words go through, in case they are an order that a later Playerbots has added.
    if verdict == "talk" and commands(player, receiver) then return channels.hush() end
    channels.show(receiver, channels.WHISPER_ECHO, words, { player })
    return true
end

-- Nothing is told of a channel that no resident is in.
local function overhear(entry, player, words, channel, audience)
    local verdict = bot_orders.judge(words)
    if verdict == "order" then return end
    local near, answered = bots_among(audience, words)
    if not answered then return end
    channels.hush()
    outbox.tell("chat", entry, player, {
        text = text.shorten(words, MAX_CHAT_BYTES), near = near, channel = channel,
        party = party_of(player),
    })
    return verdict
end

local function on_group(entry, player, words, kind, group)
    local channel = GROUP_CHANNELS[kind]
    if entry.bot or not (channel and voices.any()) then return end
    local audience = channel == "party" and channels.party_of(player, group) or group:GetMembers()
    if overhear(entry, player, words, channel, audience) ~= "mistaken" then return end
    channels.show(player, kind, words, channels.filter(audience, function(member)
        return humans[member:GetGUIDLow()]
    end))
    return true
end

local function on_guild(entry, player, words, kind, guild)
    if not entry.bot and kind == channels.GUILD and voices.any() then
        overhear(entry, player, words, "guild", guild:GetMembers())
    end
end

function talk.start()
    local handlers = { [18] = on_say, [19] = on_whisper, [20] = on_group, [21] = on_guild }
    for event, withholds in pairs(handlers) do
        RegisterPlayerEvent(event, log.veto(function(player, words, kind, _, audience)
            local entry = present[player:GetGUIDLow()]
            return entry and withholds(entry, player, words, kind, audience)
        end))
    end
end

return talk
