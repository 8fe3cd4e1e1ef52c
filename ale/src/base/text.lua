-- UTF-8 and names. Patterns name bytes, because classes such as %a follow the server's locale.

local concat, floor, min = table.concat, math.floor, math.min

local text = { CONTROL = "[^ -~\128-\255]" }

local SEQUENCES = {
    "^[\194-\223][\128-\191]",
    "^[\225-\236\238\239][\128-\191][\128-\191]",
    "^\224[\160-\191][\128-\191]",
    "^\237[\128-\159][\128-\191]",
    "^\240[\144-\191][\128-\191][\128-\191]",
    "^[\241-\243][\128-\191][\128-\191][\128-\191]",
    "^\244[\128-\143][\128-\191][\128-\191]",
}
local REPLACEMENT = "\239\191\189"

local function sequence_at(run, position)
    for _, pattern in ipairs(SEQUENCES) do
        local found = run:match(pattern, position)
        if found then return found end
    end
end

local function mend_run(run)
    local parts, position = {}, 1
    while position <= #run do
        local found = sequence_at(run, position)
        parts[#parts + 1] = found or REPLACEMENT
        position = position + (found and #found or 1)
    end
    return concat(parts)
end

function text.valid_utf8(value)
    return (value:gsub("[\128-\255]+", mend_run))
end

function text.utf8_char(code)
    if code < 0x80 then return string.char(code) end
    local tail, room = "", 0x40
    while code >= room do
        tail, code, room = string.char(0x80 + code % 0x40) .. tail, floor(code / 0x40), room / 2
    end
    return string.char(floor(0x100 - 2 * room + code)) .. tail
end

function text.shorten(value, bytes)
    if #value <= bytes then return value end
    return (value:sub(1, bytes + 1):gsub("[^\128-\191]?[\128-\191]*$", "", 1))
end

-- The alphabets with letter case that the server allows in a name.
local LOWER = { ["\208\129"] = "\209\145" }
for _, range in ipairs({ { 0x41, 0x5A }, { 0xC0, 0xDE }, { 0x410, 0x42F } }) do
    for code = range[1], range[2] do
        LOWER[text.utf8_char(code)] = text.utf8_char(code + 0x20)
    end
end

function text.fold(name)
    return (name:gsub("[A-Z\195\208][\128-\191]?", LOWER))
end

function text.is_name(value)
    return type(value) == "string" and #value <= 48 and value:find("^[A-Za-z\128-\255]+$")
end

local function distance(a, b)
    local above = {}
    for j = 0, #b do above[j] = j end
    for i = 1, #a do
        local row, letter = { [0] = i }, a:byte(i)
        for j = 1, #b do
            local swap = above[j - 1] + (letter == b:byte(j) and 0 or 1)
            row[j] = min(above[j] + 1, row[j - 1] + 1, swap)
        end
        above = row
    end
    return above[#b]
end

function text.nearest(word, candidates)
    local folded, best, least = text.fold(word), nil, math.huge
    table.sort(candidates)
    for _, candidate in ipairs(candidates) do
        if math.abs(#candidate - #word) < least then
            local edits = distance(folded, text.fold(candidate))
            if edits < least then best, least = candidate, edits end
        end
    end
    return best
end

return text
