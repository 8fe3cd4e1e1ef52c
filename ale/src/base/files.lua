-- The script's own files.

local format = string.format

local files = {}

-- Under Docker, the log folder is the one place that is both writable and kept.
function files.path(name)
    local folder = GetConfigValue("AzerothAI.StateDir")
    if folder == "" then folder = GetConfigValue("LogsDir") end
    folder = tostring(folder):gsub("([^/\\])$", "%1/")
    return folder .. files.bare(name)
end

function files.bare(name)
    return format("azerothai_%d_%s", GetRealmID(), name)
end

function files.read(path)
    local file = io.open(path, "rb")
    if not file then return nil end
    local content = file:read("*a")
    file:close()
    return content
end

-- Returns what went wrong, if anything did.
function files.write(path, content)
    local file, problem = io.open(path, "wb")
    if file then
        file:write(content)
        file:close()
        if files.read(path) == content then return nil end
        os.remove(path)
        problem = path .. ": it was cut short; is the disk full?"
    end
    return format("the worldserver can't write %s. Set AzerothAI.StateDir in worldserver.conf "
        .. "to a folder that it can write to, with no space in its path", problem)
end

return files
