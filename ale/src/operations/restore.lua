-- Makes a character from the dump that was uploaded.

local expect = require("base.refusals").expect
local is_integer = require("base.shapes").is_integer
local text = require("base.text")
local dumps = require("game.dumps")
local uploads = require("game.uploads")

local operation = { lasting = true }

function operation.run(op)
    dumps.require_boot(op)
    -- An adopted character's account can have any name, but not one that ends the argument.
    expect(text.is_name(op.name) and type(op.account) == "string"
        and op.account:find("^[!-{}~\128-\255]+$"), "it needs a name, and an account's name")
    expect(is_integer(op.parts, 1, uploads.MAX_PARTS), "`parts` is how many the dump has")
    local dump = uploads.take(op.dump, op.parts)
    expect(dump:find("^INSERT INTO `characters` "), "the dump starts with its character")
    dumps.load(op, dump)
end

return operation
