-- Calls a method of a bot's AI for the operator.

local refuse = require("base.refusals").refuse
local methods = require("calls.methods")
local bots = require("game.bots")
local sleep = require("game.sleep")
local world = require("game.world")

local operation = {}

function operation.run(op)
    bots.require_bindings()
    local ai = sleep.attend(world.named(op.player)):GetBotAI()
        or refuse("invalid", "%s is no bot", op.player)
    return methods.call(op, ai)
end

return operation
