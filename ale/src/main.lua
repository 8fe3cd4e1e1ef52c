-- The start, the tick and the end.

local clock = require("base.clock")
local log = require("base.log")
local armor = require("game.armor")
local conduct = require("game.conduct")
local dumps = require("game.dumps")
local groups = require("game.groups")
local listeners = require("game.listeners")
local logins = require("game.logins")
local parties = require("game.parties")
local purse = require("game.purse")
local sleep = require("game.sleep")
local upkeep = require("game.upkeep")
local walking = require("game.walking")
local handover = require("handover")
local loader = require("loader")
local queues = require("queues.watch")
local console = require("wire.console")
local farewell = require("wire.farewell")
local headroom = require("wire.headroom")
local hello = require("wire.hello")
local http = require("wire.http")
local link = require("wire.link")
local outbox = require("wire.outbox")
local runner = require("wire.runner")

local listen, safely = log.listen, log.safely
local floor, max, min = math.floor, math.max, math.min

local main = {}

local ticked_at
local shutting_down = false

local function on_tick(world_diff_ms)
    clock.read()
    -- Not at load: when the server starts, scripts run before Playerbots is set up.
    if not ticked_at then
        ticked_at = clock.now
        safely(handover.find_players)
        safely(handover.restore)
        -- After a reload, mod-realmctl gives its calls back only once this tick is over.
        return
    end
    safely(http.work)
    local tick_ms = clock.now - ticked_at
    ticked_at = clock.now
    safely(logins.check)
    safely(groups.work, max(2, floor(tick_ms / 25)))
    headroom.feel(world_diff_ms)
    safely(runner.work, tick_ms)
    safely(armor.work)
    safely(conduct.work, tick_ms)
    safely(parties.work, tick_ms)
    safely(walking.work, tick_ms)
    safely(upkeep.work, tick_ms)
    safely(queues.work)
    safely(sleep.work, tick_ms)
    if link.is_up() then safely(outbox.continue_snapshot, min(max(tick_ms, 40), 1000)) end
    link.work(world_diff_ms)
end

function main.start()
    for kind, operation in pairs(loader.require_folder("operations")) do
        runner.operations[kind] = operation
    end
    armor.start()
    farewell.take()
    outbox.start(hello.encode)
    listeners.start()
    safely(purse.start)
    safely(console.start)
    listen(RegisterServerEvent, 13, on_tick)
    listen(RegisterServerEvent, 15, function()
        shutting_down = true
        farewell.leave()
        outbox.emit("shutdown", {})
        link.say_goodbye()
    end)
    listen(RegisterServerEvent, 16, function()
        dumps.remove_all()
        http.note_survival()
        if not shutting_down then handover.save() end
    end)
end

return main
