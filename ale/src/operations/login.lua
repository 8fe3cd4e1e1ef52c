-- Logs a bot in, and answers once it is in the world.

local clock = require("base.clock")
local refuse = require("base.refusals").refuse
local bots = require("game.bots")
local logins = require("game.logins")
local travel = require("game.travel")
local world = require("game.world")
local runner = require("wire.runner")

local loading, present = world.loading, world.present

local operation = {}

local function login_result(target)
    local entry = target.arrived
    if not entry then return nil end
    bots.require_match(entry, target)
    if present[entry.guid] ~= entry then refuse("failed", "%s left again", entry.name) end
    local player = GetRandomPlayerbotMgr():GetPlayerBot(entry.guid)
    return player and player:GetBotAI() and { who = world.who(entry, player) }
end

function operation.run(op)
    bots.require_bindings()
    local target = bots.target(op)
    travel.check(op.walk)
    target.walk = op.walk
    local entry, earlier = world.find(target.guid), loading[target.guid]
    if entry then
        bots.require_match(entry, target)
        refuse("present", "%s is online", target.name)
    end
    if earlier and clock.now < (earlier.awaited_until or 0) then
        refuse("present", "%s is loading", target.name)
    end
    if logins.is_barred(target.guid) then refuse("forbidden", "%s is being erased", target.name) end
    target.awaited_until = clock.now + runner.WAIT_MS
    logins.watch(target)
    if RealmctlAnnounce then RealmctlAnnounce(target.guid) end
    GetRandomPlayerbotMgr():AddPlayerBot(GetPlayerGUID(target.guid), 0)
    return runner.wait(op, function() return login_result(target) end,
        target.name .. " did not enter the world; the worldserver's log may say why")
end

return operation
