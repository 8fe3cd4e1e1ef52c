-- Raises a protected character.

local refusals = require("base.refusals")
local text = require("base.text")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse
local protected = world.protected

local operation = {}

function operation.run(op)
    expect(text.is_name(op.name), "`name` is a character's name")
    if not protected[text.fold(op.name)] then
        refuse("forbidden", "%s is not protected", op.name)
    end
    local player = world.named(op.name)
    if not player:IsAlive() then player:ResurrectPlayer(1, false) end
    if not player:IsAlive() then refuse("failed", "another script keeps %s dead", op.name) end
    return { who = world.who(world.find(player:GetGUIDLow()), player) }
end

return operation
