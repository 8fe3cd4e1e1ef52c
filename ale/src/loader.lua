-- Serves the modules of the joined file to each other. ALE's own `require` is left alone, since
-- every script on the server shares it.

local loader = {}

local bodies, loaded = {}, { loader = loader }

local function define(name, body)
    bodies[name] = body
end

local function require(name)
    loaded[name] = loaded[name] or bodies[name]()
    return loaded[name]
end

-- Every module in the folder, by its file's name.
function loader.require_folder(folder)
    local modules = {}
    for name in pairs(bodies) do
        local parent, file = name:match("^(.*)%.([^.]+)$")
        if parent == folder then modules[file] = require(name) end
    end
    return modules
end

-- An error as text. If it names a line of the joined file, the module and its line are added.
function loader.locate(problem)
    local message = tostring(problem)
    local _, stop = message:find(debug.getinfo(define, "S").short_src .. ":", 1, true)
    local digits = stop and message:match("^[0-9]+", stop + 1)
    if not digits then return message end
    for name, body in pairs(bodies) do
        local span = debug.getinfo(body, "S")
        local line = tonumber(digits) - span.linedefined
        if line > 0 and line < span.lastlinedefined - span.linedefined then
            return string.format("%s (ale/src/%s.lua:%d)", message, name:gsub("%.", "/"), line)
        end
    end
    return message
end

function loader.start()
    local ok, problem = pcall(function() require("main").start() end)
    if not ok then error(loader.locate(problem), 0) end
end

return define, require
