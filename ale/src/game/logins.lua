-- Logins that are under way, and those that must not start.

local bots = require("game.bots")
local comings = require("game.comings")
local guilds = require("game.guilds")
local sleep = require("game.sleep")
local world = require("game.world")
local runner = require("wire.runner")

local loading, present = world.loading, world.present

local logins = {}

local WATCH_LOGIN_MS, BAR_LOGIN_MS = 120000, 60000
local erasing = {}

-- The watch outlasts the operation, because a slow database can land a login much later.
function logins.watch(target)
    loading[target.guid] = target
    runner.after(WATCH_LOGIN_MS, function()
        if loading[target.guid] == target then loading[target.guid] = nil end
    end)
end

function logins.welcome(entry, player)
    local target = loading[entry.guid]
    if target and entry.bot then
        entry.ours = bots.matches(entry, target)
        guilds.shield(entry, player)
        if entry.ours then comings.come_in(entry, player, target.walk) end
    end
end

-- The server logs in whoever has the guid now, and only then can it be seen who that is.
function logins.check()
    for guid, target in pairs(loading) do
        local entry = present[guid]
        local player = entry and entry.bot and GetRandomPlayerbotMgr():GetPlayerBot(guid)
        if player or entry and not entry.bot then loading[guid], target.arrived = nil, entry end
        if player then
            guilds.unshield(entry, player)
            if bots.matches(entry, target) then
                sleep.welcome(entry)
            else
                GetRandomPlayerbotMgr():LogoutPlayerBot(GetPlayerGUID(guid))
            end
        end
    end
end

function logins.bar(guid)
    erasing[guid] = true
    runner.after(BAR_LOGIN_MS, function() erasing[guid] = nil end)
end

function logins.is_barred(guid)
    return erasing[guid] == true
end

return logins
