-- The bots that realmctl speaks for, and whom they like and shun. It is a lease: when the service
-- stops renewing it, the bots are Playerbots' to speak for again.

local clock = require("base.clock")
local set_of = require("base.tables").set_of
local world = require("game.world")

local present = world.present

local voices = {}

local NO_LEASE = { ends = 0, guids = {}, friends = {}, grudges = {} }
local lease = NO_LEASE

local function current()
    if clock.now >= lease.ends then lease = NO_LEASE end
    return lease
end

-- `friends` and `grudges` are pairs of a bot's guid and a human's.
function voices.grant(given)
    lease = {
        ends = clock.now + given.lease_ms, guids = set_of(given.guids), all = given.all == true,
        friends = given.friends, grudges = {},
    }
    for _, pair in ipairs(given.grudges) do lease.grudges[pair[1] .. " " .. pair[2]] = true end
end

function voices.any()
    return current().all or next(lease.guids) ~= nil
end

function voices.has(guid)
    local entry = present[guid]
    if not (entry and entry.bot) or entry.conduct and entry.conduct.intent == "paused" then
        return false
    end
    return current().guids[guid] or lease.all and entry.ours or false
end

function voices.friends()
    return current().friends
end

function voices.any_grudge()
    return next(current().grudges) ~= nil
end

function voices.shuns(bot, human)
    return current().grudges[bot:GetGUIDLow() .. " " .. human:GetGUIDLow()] == true
end

return voices
