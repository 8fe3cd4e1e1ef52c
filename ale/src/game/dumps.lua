-- The files from which `pdump load` creates characters.

local files = require("base.files")
local refuse = require("base.refusals").refuse
local text = require("base.text")
local names = require("game.names")
local BOOT = require("version").BOOT
local runner = require("wire.runner")

local format = string.format

local dumps = {}

local KEEP_DUMP_MS = 2000
local paths, dump_count = {}, 0 -- folded name: the file that a queued command will read

local function dump_path()
    dump_count = dump_count + 1
    local name = format("%s_%d.dump", BOOT, dump_count)
    local path = files.path(name)
    -- `pdump load` can't take a path with a space; a bare name is in the working directory.
    return path:find(" ", 1, true) and files.bare(name) or path
end

local function remove_dump(key)
    os.remove(paths[key])
    paths[key] = nil
end

function dumps.remove_all()
    for key in pairs(paths) do remove_dump(key) end
end

-- Returns the path of a file that lasts until the command has read it.
local function write(name, dump)
    local key = text.fold(name)
    if paths[key] then refuse("present", "%s is being created already", name) end
    local path = dump_path()
    local problem = files.write(path, dump .. "\n")
    if problem then refuse("failed", "%s", problem) end
    paths[key] = path
    runner.after(KEEP_DUMP_MS, function() remove_dump(key) end)
    return path
end

-- A restore's steps are sent to whichever boot asks, and hold only for the one that was seen.
function dumps.require_boot(op)
    if op.boot ~= nil and op.boot ~= BOOT then refuse("expired", "it was for an earlier boot") end
end

function dumps.load(op, dump)
    if names.is_refused(op.name) then
        refuse("forbidden", "the server reserves the name %s", op.name)
    end
    RunCommand(format("pdump load %s %s %s", write(op.name, dump), op.account, op.name))
end

return dumps
