-- Visits everything in a set once in each period, a few in each tick.

local clock = require("base.clock")
local keys_of = require("base.tables").keys_of

local min = math.min

local round = {}

-- Returns what to call in each tick.
function round.new(set, period_ms, most_per_tick, visit)
    local keys, size, began, credit = {}, 0, 0, 0
    return function(tick_ms)
        if #keys == 0 then
            if clock.now < began + period_ms then return end
            keys, began = keys_of(set), clock.now
            size = #keys
        end
        credit = min(credit + size * tick_ms / period_ms, most_per_tick)
        while credit >= 1 and #keys > 0 do
            local member = set[table.remove(keys)]
            credit = credit - 1
            if member then visit(member) end
        end
    end
end

return round
