-- The dump of a whole character, which comes in parts so that no tick has much to read.

local refusals = require("base.refusals")
local keys_of = require("base.tables").keys_of
local text = require("base.text")
local runner = require("wire.runner")

local expect, refuse = refusals.expect, refusals.refuse

local uploads = { MAX_PARTS = 256 }

local MAX_PART_BYTES, MAX_DUMPS, KEEP_MS = 262144, 8, 600000
local parts_of = {} -- by the dump's id

-- The server runs each line as SQL, and aborts on a syntax error. It checks the table's name.
local function is_whole_insert(line)
    local name, values = line:match("^INSERT INTO `([a-z_]+)` VALUES %((.*)%);$")
    if not name or line:find(text.CONTROL) then return false end
    local shape = (values .. ", "):gsub("'[^'\\]*', ", "'"):gsub("0x%x+, ", function(hex)
        return #hex % 2 == 0 and "x" or nil
    end)
    -- It reads ids, race, class, gender and level as numbers without checking.
    local numbers = name == "characters" and ("'[^']*', "):rep(3) .. ("'[0-9]+', "):rep(4)
    local _, quotes = values:gsub("'", "")
    local _, quoted = shape:gsub("'", "")
    return shape:find("^'['x]*$") and quotes == 2 * quoted
        and values:find("^" .. (numbers or "'[0-9]+'"))
end

function uploads.add(id, number, lines)
    expect(#lines <= MAX_PART_BYTES and lines:sub(-1) == "\n", "`lines` is 256 KiB at most")
    for line in lines:gmatch("(.-)\n") do
        expect(is_whole_insert(line), "each of `lines` is one whole INSERT")
    end
    if not parts_of[id] then
        if #keys_of(parts_of) >= MAX_DUMPS then refuse("busy", "other dumps are on their way") end
        local parts = {}
        parts_of[id] = parts
        runner.after(KEEP_MS, function()
            if parts_of[id] == parts then parts_of[id] = nil end
        end)
    end
    parts_of[id][number] = lines
end

function uploads.take(id, count)
    local parts = parts_of[id] or {}
    for number = 1, count do
        if not parts[number] then refuse("absent", "part %d of the dump has not come", number) end
    end
    parts_of[id] = nil
    return table.concat(parts, "", 1, count)
end

return uploads
