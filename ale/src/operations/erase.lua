-- Erases a character that is offline. It goes by guid, since the script can't check who that is.

local refuse = require("base.refusals").refuse
local text = require("base.text")
local bots = require("game.bots")
local dumps = require("game.dumps")
local logins = require("game.logins")
local world = require("game.world")

local loading, protected = world.loading, world.protected
local format = string.format

local operation = { lasting = true }

function operation.run(op)
    dumps.require_boot(op)
    local target = bots.target(op)
    local guid = target.guid
    if protected[text.fold(target.name)] then
        refuse("forbidden", "%s is protected", target.name)
    end
    if world.find(guid) or loading[guid] then
        refuse("present", "%s is in the world, or loading", target.name)
    end
    logins.bar(guid)
    RunCommand(format("character erase %d", guid))
end

return operation
