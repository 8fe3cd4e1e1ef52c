-- Replaces the list of characters with plot armor.

local refusals = require("base.refusals")
local is_list = require("base.shapes").is_list
local text = require("base.text")
local armor = require("game.armor")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

local MAX_NAMES = 5000

function operation.run(op)
    expect(is_list(op.names, text.is_name) and #op.names <= MAX_NAMES,
        "`names` is a list of 5,000 character names at most")
    if not armor.works and #op.names > 0 then
        refuse("unsupported", "this mod-ale has no damage hooks; update it")
    end
    armor.protect(op.names)
    local problem = armor.save(op.names)
    if problem then refuse("failed", "armor holds only until a restart: %s", problem) end
end

return operation
