-- Logs a bot out.

local clock = require("base.clock")
local refuse = require("base.refusals").refuse
local bots = require("game.bots")
local comings = require("game.comings")
local world = require("game.world")

local loading, present = world.loading, world.present

local operation = {}

function operation.run(op)
    local guid = bots.target(op).guid
    if loading[guid] and not present[guid] and clock.now < (loading[guid].awaited_until or 0) then
        refuse("busy", "%s is loading", op.target.name)
    end
    local entry, player = bots.claim(op)
    if op.spare_grouped then
        bots.require_free_of_humans(entry)
        if entry.team then refuse("busy", "%s is summoned", entry.name) end
        if player:InBattleground() then refuse("busy", "%s is in a battleground", entry.name) end
    end
    if op.walk then comings.go_out(entry, player) end
    -- This frees the player: nothing may touch it afterwards.
    GetRandomPlayerbotMgr():LogoutPlayerBot(GetPlayerGUID(guid))
    if present[guid] then refuse("failed", "%s is still in the world", entry.name) end
end

return operation
