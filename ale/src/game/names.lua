-- The names that the server refuses by the game client's lists, which no database shows.
-- `pdump load` would say so only in the log.

local files = require("base.files")
local settings = require("base.settings")
local text = require("base.text")

local names = {}

local LISTS = { Reserved = "NamesReserved.dbc", Profanity = "NamesProfanity.dbc" }
local listed

-- A file ends in its patterns, with a NUL after each. The core drops their word boundaries.
local function read_lists()
    local folder = tostring(GetConfigValue("DataDir")):gsub("([^/\\])$", "%1/")
    local parts = {}
    for kind, file in pairs(LISTS) do
        local content = settings.is_on("StrictNames." .. kind, true)
            and files.read(folder .. "dbc/" .. file)
        parts[#parts + 1] = content and (content:gsub("\\[<>]", "")) or nil
    end
    return table.concat(parts)
end

function names.is_refused(name)
    listed = listed or read_lists()
    return listed:find("\0" .. text.fold(name) .. "\0", 1, true) ~= nil
end

return names
