-- Events and results that wait to be sent, and snapshots.

local json = require("base.json")
local Queue = require("base.queue")
local keys_of = require("base.tables").keys_of
local world = require("game.world")

local armored, present = world.armored, world.present
local concat, format, min = table.concat, string.format, math.min

-- An item is JSON, or a function that gives it. An event's place in the queue is its number.
local events, results = Queue.new(), Queue.new()

local outbox = { events = events, results = results }

local MAX_EVENTS, MAX_EVENT_BYTES = 4000, 1048576
local event_bytes = 0
local snapshot -- the guids that are still to be sent
local synced_at = 0 -- the number of the event that ended the last snapshot
local hello -- gives the event that opens each resync

-- Drops the items up to this place: they were delivered, or never will be.
function outbox.drop(queue, last)
    while queue.first <= last do
        local item = queue:pop()
        if queue == events and type(item) == "string" then event_bytes = event_bytes - #item end
    end
    if queue.batch_end and queue.batch_end <= last then queue.batch_end = nil end
end

function outbox.start_snapshot()
    snapshot = {}
end

function outbox.resync()
    -- Made when it is sent, so that it is true however long it has waited.
    events:push(hello)
    outbox.start_snapshot()
    for _, entry in pairs(armored) do entry.mourned = false end
end

function outbox.start(encode_hello)
    hello = encode_hello
    outbox.resync()
end

function outbox.is_syncing()
    return snapshot ~= nil or events.first <= synced_at
end

local function push_event(encoded)
    if events:size() >= MAX_EVENTS or event_bytes > MAX_EVENT_BYTES then
        outbox.drop(events, events.last)
        outbox.resync()
    end
    events:push(encoded)
    event_bytes = event_bytes + #encoded
end

function outbox.emit(kind, fields)
    fields.kind, fields.at = kind, os.time()
    push_event(json.encode(fields))
end

-- An event about a player: the common case, so it avoids the general encoder.
function outbox.tell(kind, entry, player, fields)
    push_event(format('{"kind":"%s","at":%d,"who":%s%s', kind, os.time(),
        world.row(entry, player), fields and "," .. json.encode(fields):sub(2) or "}"))
end

function outbox.continue_snapshot(count)
    if not snapshot then return end
    -- It must not fill the buffer itself, since that would start it again.
    if events:size() > MAX_EVENTS / 2 or event_bytes > MAX_EVENT_BYTES / 4 then return end
    local current, first = snapshot, snapshot.guids == nil
    current.guids = current.guids or keys_of(present)
    local guids, rows = current.guids, {}
    for _ = 1, min(count, #guids) do
        local entry = present[table.remove(guids)]
        if entry then rows[#rows + 1] = world.row(entry) end
    end
    push_event(format('{"kind":"snapshot","at":%d,"first":%s,"last":%s,"players":[%s]}',
        os.time(), tostring(first), tostring(#guids == 0), concat(rows, ",")))
    if #guids == 0 and snapshot == current then snapshot, synced_at = nil, events.last end
end

return outbox
