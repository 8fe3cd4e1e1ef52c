-- Shows realmctl's answer to whoever typed a `realmctl` command.

local refusals = require("base.refusals")
local text = require("base.text")
local world = require("game.world")
local console = require("wire.console")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

local MAX_LINES, MAX_LINE_BYTES = 60, 255

function operation.run(op)
    expect(type(op.lines) == "table" and #op.lines <= MAX_LINES, "`lines` is a list of up to 60")
    local player = op.to and world.named(op.to)
    if player and not console.allows(player) then
        refuse("forbidden", "%s is no administrator", op.to)
    end
    for _, line in ipairs(op.lines) do
        -- A bar starts one of the client's links or colours.
        line = tostring(line):gsub(text.CONTROL, " "):gsub("|", "/")
        line = text.shorten(line, MAX_LINE_BYTES)
        if player then player:SendBroadcastMessage(line) else print("[realmctl] " .. line) end
    end
end

return operation
