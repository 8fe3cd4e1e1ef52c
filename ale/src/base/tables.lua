-- Sets, and lists that may hold nil.

local tables = { unpack = table.unpack or unpack }

function tables.set_of(list)
    local set = {}
    for _, item in ipairs(list) do set[item] = true end
    return set
end

function tables.keys_of(set)
    local list = {}
    for key in pairs(set) do list[#list + 1] = key end
    return list
end

function tables.pack(...)
    return { n = select("#", ...), ... }
end

return tables
