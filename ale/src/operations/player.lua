-- Calls a player's method for the operator.

local methods = require("calls.methods")
local sleep = require("game.sleep")
local world = require("game.world")

local operation = {}

function operation.run(op)
    return methods.call(op, sleep.attend(world.named(op.player)))
end

return operation
