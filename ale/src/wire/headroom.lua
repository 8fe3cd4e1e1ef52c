-- `interval_ms: auto`: how many paced operations a tick may start.
--
-- The number settles where the tick, plus a margin for each operation in it, just fills the limit.
-- It is corrected by a small power of a ratio, so it is as steady on a server where a login takes
-- 50 ms as on one where it takes 2. It is a number for each tick, not for each second, or a long
-- tick would be followed by a longer one.

local clock = require("base.clock")
local world = require("game.world")

local floor, max, min = math.floor, math.max, math.min

local headroom = {}

local ALONE_MARGIN_MS, HUMANS_MARGIN_MS = 8, 90
-- A login's cost comes two ticks after its start. With more than this, the number would swing.
local POWER = 0.2
local MOST_PER_TICK, MOST_PER_MS = 12, 0.2
-- A server that is always over the limit still gets its bots.
local SLOWEST_MS = 2000
local FORGET_MS, OPENING_SHARE = 5000, 0.25

local tick_ms, per_tick, credit, asked_at = 0, 0, 0, -math.huge

function headroom.feel(world_diff_ms)
    tick_ms = max(world_diff_ms, 1)
end

-- For each tick in which one is waiting.
function headroom.allowance(limit_ms)
    local margin_ms = next(world.humans) and HUMANS_MARGIN_MS or ALONE_MARGIN_MS
    if clock.now > asked_at + FORGET_MS then
        per_tick = OPENING_SHARE * (limit_ms - tick_ms) / margin_ms
    else
        per_tick = per_tick * (limit_ms / (tick_ms + per_tick * margin_ms)) ^ POWER
    end
    per_tick = min(per_tick, MOST_PER_TICK, MOST_PER_MS * tick_ms)
    per_tick = max(per_tick, min(tick_ms / SLOWEST_MS, 1))
    credit, asked_at = credit % 1 + per_tick, clock.now
    return floor(credit)
end

return headroom
