-- How long each human has been in a queue.

local world = require("game.world")
local outbox = require("wire.outbox")

local waits = {}

local by_kind = { dungeon = {}, battleground = {} } -- guid: { entry, since, about }

-- Gives when the wait began. `about` goes into the event at its end.
function waits.note(kind, entry, about)
    local known = by_kind[kind]
    local wait = known[entry.guid]
    if not (wait and wait.entry == entry) then
        wait = { entry = entry, since = os.time() }
        known[entry.guid] = wait
    end
    wait.about = about
    return wait.since
end

function waits.forget(kind, entry)
    by_kind[kind][entry.guid] = nil
end

function waits.finish(kind, entry, got_in)
    local wait = by_kind[kind][entry.guid]
    waits.forget(kind, entry)
    if not (wait and wait.entry == entry) then return end
    wait.about.waited_s, wait.about.got_in = math.max(os.time() - wait.since, 0), got_in
    outbox.tell("queue_ended", entry, nil, wait.about)
end

function waits.forget_departed()
    for _, known in pairs(by_kind) do
        for guid, wait in pairs(known) do
            if world.present[guid] ~= wait.entry then known[guid] = nil end
        end
    end
end

return waits
