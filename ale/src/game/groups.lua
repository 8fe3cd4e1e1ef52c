-- Reports changes to groups that have a human in them.

local Queue = require("base.queue")
local conduct = require("game.conduct")
local world = require("game.world")
local outbox = require("wire.outbox")

local humans, present = world.humans, world.present
local min = math.min

local groups = {}

local changes = Queue.new()

-- The group is halfway through the change, so it is looked at in the next tick.
function groups.note(group, guid, joined)
    local guids, has_human = { guid }, humans[guid] ~= nil
    for _, member in ipairs(group:GetMembers()) do
        local other = member:GetGUIDLow()
        if other ~= guid then guids[#guids + 1] = other end
        has_human = has_human or humans[other] ~= nil
    end
    if has_human then changes:push({ guids = guids, joined = joined }) end
end

local function report(change)
    local rows = {}
    for _, guid in ipairs(change.guids) do
        if present[guid] then
            conduct.tend(present[guid])
            rows[#rows + 1] = world.who(present[guid])
        end
    end
    local who = table.remove(rows, 1)
    if who then outbox.emit("group", { who = who, with = rows, joined = change.joined }) end
end

function groups.work(count)
    for _ = 1, min(count, changes:size()) do report(changes:pop()) end
end

return groups
