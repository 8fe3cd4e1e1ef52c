-- JSON, both ways.

local text = require("base.text")

local concat, format = table.concat, string.format

local json = {}

local MAX_DEPTH = 32
local Verbatim = {}

-- Marks text that is JSON already.
function json.verbatim(encoded)
    return setmetatable({ encoded = encoded }, Verbatim)
end

json.null = json.verbatim("null")

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\" }
for code = 0, 31 do ESCAPES[string.char(code)] = format("\\u%04x", code) end

function json.quote(value)
    if value:find("[^ !#-[%]^-~]") then
        value = text.valid_utf8(value):gsub("[^ !#-[%]^-\255]", ESCAPES)
    end
    return '"' .. value .. '"'
end

local function number(value)
    if value ~= value or math.abs(value) == math.huge then return "null" end
    if math.type and math.type(value) == "integer" then return format("%d", value) end
    return format("%.17g", value)
end

local function is_array(value)
    local count = 0
    for _ in pairs(value) do count = count + 1 end
    for index = 1, count do
        if value[index] == nil then return false end
    end
    return true
end

-- An empty table is an empty array.
function json.encode(value)
    local kind = type(value)
    if kind == "string" then return json.quote(value) end
    if kind == "number" then return number(value) end
    if kind == "boolean" then return tostring(value) end
    if getmetatable(value) == Verbatim then return value.encoded end
    local parts = {}
    if is_array(value) then
        for index, item in ipairs(value) do parts[index] = json.encode(item) end
        return "[" .. concat(parts, ",") .. "]"
    end
    for key, item in pairs(value) do
        parts[#parts + 1] = json.quote(tostring(key)) .. ":" .. json.encode(item)
    end
    return "{" .. concat(parts, ",") .. "}"
end

local UNESCAPES = {
    ['"'] = '"', ["\\"] = "\\", ["/"] = "/", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t",
}
local LITERALS = { ["true"] = true, ["false"] = false, null = json.null }

local function malformed(position)
    error("malformed JSON at byte " .. position, 0)
end

local function skip_space(source, position)
    return source:find("[^ \t\r\n]", position) or #source + 1
end

local function read_escape(source, position)
    local simple = UNESCAPES[source:sub(position + 1, position + 1)]
    if simple then return simple, position + 2 end
    local code = tonumber(source:match("^\\u(%x%x%x%x)", position) or malformed(position), 16)
    local low = source:match("^\\u([dD][c-fC-F]%x%x)", position + 6)
    if low and code >= 0xD800 and code < 0xDC00 then
        code = 0x10000 + (code - 0xD800) * 0x400 + tonumber(low, 16) - 0xDC00
        position = position + 6
    end
    return text.utf8_char(code), position + 6
end

local function read_string(source, position)
    local plain, after = source:match('^"([^"\\]*)"()', position)
    if plain then return plain, after end
    if source:sub(position, position) ~= '"' then malformed(position) end
    local parts = {}
    position = position + 1
    while true do
        local stop = source:find('["\\]', position) or malformed(position)
        parts[#parts + 1] = source:sub(position, stop - 1)
        if source:sub(stop, stop) == '"' then return concat(parts), stop + 1 end
        parts[#parts + 1], position = read_escape(source, stop)
    end
end

local function read_scalar(source, position)
    local word, after = source:match("^([-+.0-9A-Za-z]+)()", position)
    local value = LITERALS[word]
    if value == nil then
        value = word and word:find("^%-?[0-9][-+.0-9eE]*$") and tonumber(word)
            or malformed(position)
    end
    return value, after
end

local read_value

-- Most of a reply is whole numbers and plain words, so one match reads one and the mark after it.
local function read_with_mark(source, position, depth)
    local digits, mark, after = source:match("^ ?([0-9]+)([,}%]])()", position)
    if digits then return tonumber(digits), mark, after end
    local value
    value, mark, after = source:match('^"([^"\\]*)"([,}%]])()', position)
    if value then return value, mark, after end
    value, after = read_value(source, position, depth)
    return value, source:match("^[ \t\r\n]*(.?)()", after)
end

local function read_array(source, position, depth)
    local list, count, mark = {}, 0, ","
    local numbers, after = source:match("^([0-9][0-9,]*[0-9])%]()", position)
    if numbers and not numbers:find(",,", 1, true) then
        for digits in numbers:gmatch("[0-9]+") do
            count = count + 1
            list[count] = tonumber(digits)
        end
        return list, after
    end
    while mark == "," do
        count = count + 1
        list[count], mark, position = read_with_mark(source, position, depth)
    end
    return mark == "]" and list or malformed(position), position
end

local function read_key(source, position)
    local key, after = source:match('^ ?"([^"\\]*)":()', position)
    if key then return key, after end
    key, after = read_string(source, skip_space(source, position))
    return key, source:match("^[ \t\r\n]*:()", after) or malformed(after)
end

-- A member that is null is left out.
local function read_object(source, position, depth)
    local object, mark = {}, ","
    while mark == "," do
        local key, after = read_key(source, position)
        local value
        value, mark, position = read_with_mark(source, after, depth)
        if value ~= json.null then object[key] = value end
    end
    return mark == "}" and object or malformed(position), position
end

local CONTAINERS = {
    ["["] = { read = read_array, empty = "^[ \t\r\n]*%]()" },
    ["{"] = { read = read_object, empty = "^[ \t\r\n]*}()" },
}

function read_value(source, position, depth)
    local start, opener = source:match("^[ \t\r\n]*()(.?)", position)
    if opener == '"' then return read_string(source, start) end
    local container = CONTAINERS[opener]
    if not container then return read_scalar(source, start) end
    if depth > MAX_DEPTH then malformed(start) end
    local after = source:match(container.empty, start + 1)
    if after then return {}, after end
    return container.read(source, start + 1, depth + 1)
end

function json.decode(source)
    local value, after = read_value(source, 1, 1)
    if skip_space(source, after) <= #source then malformed(after) end
    return value
end

return json
