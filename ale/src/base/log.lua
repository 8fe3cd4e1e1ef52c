-- The worldserver's log, and keeping errors from ALE.

local clock = require("base.clock")
local loader = require("loader")

local log = {}

local REPEAT_MS = 300000
local quiet_until = {}

function log.complain(topic, message)
    if clock.now >= (quiet_until[topic] or 0) then
        quiet_until[topic] = clock.now + REPEAT_MS
        PrintError("[realmctl] " .. message)
    end
end

-- An error that reaches ALE costs a full garbage collection, and a line in the log each time.
local function safely(action, ...)
    local ok, result = pcall(action, ...)
    if ok then return result end
    log.complain(action, "error in azerothai_bridge.lua: " .. loader.locate(result))
end

-- The handler returns nothing, so the hooked event keeps its outcome.
function log.listen(register, event, handler)
    return register(event, function(_, ...) safely(handler, ...) end)
end

-- A handler that forbids the hooked event when `objects` says so, and otherwise leaves it alone.
function log.veto(objects)
    return function(_, ...)
        if safely(objects, ...) then return false end
    end
end

log.safely = safely

return log
