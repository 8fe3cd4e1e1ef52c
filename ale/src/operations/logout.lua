-- Logs a bot out.

local clock = require("base.clock")
local refuse = require("base.refusals").refuse
local bots = require("game.bots")
local world = require("game.world")

local loading, present = world.loading, world.present

local operation = {}

function operation.run(op)
    local guid = bots.target(op).guid
    if loading[guid] and not present[guid] and clock.now < (loading[guid].awaited_until or 0) then
        refuse("busy", "%s is loading", op.target.name)
    end
    local entry = bots.claim(op)
    if op.spare_grouped then bots.require_free_of_humans(entry) end
    -- This frees the player: nothing may touch it afterwards.
    GetRandomPlayerbotMgr():LogoutPlayerBot(GetPlayerGUID(guid))
    if present[guid] then refuse("failed", "%s is still in the world", entry.name) end
end

return operation
