-- Takes one part of the dump for a `restore`.

local expect = require("base.refusals").expect
local is_integer = require("base.shapes").is_integer
local uploads = require("game.uploads")

local operation = {}

function operation.run(op)
    expect(type(op.dump) == "string" and is_integer(op.part, 1, uploads.MAX_PARTS)
        and type(op.lines) == "string", "it needs the dump's id, the part's number and its lines")
    uploads.add(op.dump, op.part, op.lines)
end

return operation
