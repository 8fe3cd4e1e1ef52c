-- `realmctl ...` at the worldserver's console, and in game for an administrator.

local log = require("base.log")
local text = require("base.text")
local world = require("game.world")
local link = require("wire.link")
local outbox = require("wire.outbox")

local console = {}

local ADMINISTRATOR, MAX_BYTES = 3, 100

-- For anyone else, the core goes on to say that there is no such command.
function console.allows(player)
    return not player:IsBot() and player:GetGMRank() >= ADMINISTRATOR
end

local function is_ours(player, command, handler)
    local word, rest = command:match("^%s*(%S+)%s*(.*)")
    if not word or text.fold(word) ~= "realmctl" then return false end
    local entry = player and world.present[player:GetGUIDLow()]
    if player and not (entry and console.allows(player)) then return false end
    local fields = { text = text.shorten(rest, MAX_BYTES) }
    if not link.is_up() then
        handler:SendSysMessage("realmctl does not answer. Is `realmctl serve` running?")
    elseif entry then
        outbox.tell("console", entry, player, fields)
    else
        outbox.emit("console", fields)
        -- By SOAP, this is all that comes back: the world can't wait for the answer.
        handler:SendSysMessage("Asked realmctl. Its answer follows at the worldserver's console.")
    end
    return true
end

function console.start()
    RegisterPlayerEvent(42, log.veto(is_ours))
end

return console
