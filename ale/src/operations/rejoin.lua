-- Puts a restored character back in its guild. It is offline, which only the console allows.

local expect = require("base.refusals").expect
local is_integer = require("base.shapes").is_integer
local text = require("base.text")
local dumps = require("game.dumps")

local format = string.format

local operation = {}

local OFFICER, LOWEST = 1, 9

function operation.run(op)
    dumps.require_boot(op)
    expect(text.is_name(op.name) and (op.stand_in == nil or text.is_name(op.stand_in)),
        "`name` and `stand_in` are letters only")
    expect(type(op.guild) == "string" and op.guild:find('^[^"\\|]+$')
        and not op.guild:find(text.CONTROL), "`guild` is a guild's name")
    expect(is_integer(op.rank, 0, LOWEST), "`rank` is from 0 to 9")
    RunCommand(format('guild invite %s "%s"', op.name, op.guild))
    RunCommand(format("guild rank %s %d", op.name, op.rank))
    -- Whoever has led meanwhile would keep the leader's rank.
    if op.stand_in then RunCommand(format("guild rank %s %d", op.stand_in, OFFICER)) end
end

return operation
