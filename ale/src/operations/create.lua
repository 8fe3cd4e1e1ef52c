-- Creates a character from a dump.

local expect = require("base.refusals").expect
local text = require("base.text")
local dumps = require("game.dumps")

local operation = { lasting = true }

local MAX_DUMP_BYTES = 16384

-- How many times the pattern fills a comma-separated list, with nothing left over.
local function count_items(list, pattern)
    local rest, count = (list .. ", "):gsub(pattern .. ", ", "")
    return rest == "" and count
end

-- The server runs the line as SQL, and aborts on a syntax error.
local function is_whole_insert(dump)
    local columns, values = dump:match("^INSERT INTO `characters` (.-)VALUES %((.*)%);$")
    local count = values and not dump:find(text.CONTROL) and count_items(values, "'[^'\\]*'")
    -- It reads race, class, gender and level as numbers without checking.
    if not count or not values:find("^" .. ("'[^']*', "):rep(3) .. ("'[0-9]+', "):rep(4)) then
        return false
    end
    return columns == ""
        or count == count_items(columns:match("^%((.*)%) $") or "", "`[A-Za-z0-9_]+`")
end

function operation.run(op)
    expect(text.is_name(op.name), "`name` is letters only")
    -- The server takes an account that is all digits for an id.
    expect(type(op.account) == "string" and #op.account <= 32
        and op.account:find("^[A-Za-z0-9_.-]+$") and op.account:find("[A-Za-z]"),
        "`account` is an account's name, in letters and digits")
    local dump = type(op.dump) == "string" and #op.dump <= MAX_DUMP_BYTES
        and op.dump:gsub("\r?\n$", "")
    expect(dump and is_whole_insert(dump), "`dump` is one whole INSERT INTO `characters` line")
    dumps.load(op, dump)
end

return operation
