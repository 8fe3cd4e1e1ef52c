-- Has a bot say, whisper or emote.

local refusals = require("base.refusals")
local text = require("base.text")
local bots = require("game.bots")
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

-- Playerbots takes every whisper to a character with an AI for a command, whatever it says.
local function listener(name)
    local player = world.named(name)
    if player:IsBot() or player:GetBotAI() then
        refuse("forbidden", "%s would take a whisper for a bot command", name)
    end
    return player
end

local MODES = {
    say = function(player, words) player:Say(words, UNIVERSAL) end,
    emote = function(player, words) player:TextEmote(words) end,
    whisper = function(player, words, to) player:Whisper(words, UNIVERSAL, listener(to)) end,
}

function operation.run(op)
    expect(MODES[op.mode], "`mode` is say, whisper or emote")
    local words = type(op.text) == "string" and speakable(op.text) or ""
    expect(words ~= "", "`text` has nothing to say")
    local entry, player = bots.claim(op)
    MODES[op.mode](player, words, op.to)
    return { who = world.who(entry, player), text = words }
end

return operation
