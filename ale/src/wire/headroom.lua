-- `interval_ms: auto`: how many paced operations a tick may start.
--
-- The number is in proportion to what the last ticks left of the limit. Nothing accumulates but a
-- fraction of one operation, so the tick settles below the limit and doesn't swing about it. It is
-- a number for each tick, not for each second, or a long tick would be followed by a longer one.

local world = require("game.world")

local max, min = math.max, math.min

local headroom = {}

-- The spare time that earns one operation. A login costs a server much less, most of the time.
local ALONE_MS, WITH_HUMANS_MS = 15, 90
-- A login's cost comes a tick or two later, so more than this could overshoot unseen.
local MOST_PER_TICK, MOST_PER_MS = 12, 0.2
-- A server that is always over the limit still gets its bots.
local SLOWEST_MS = 2000
local RISE, FALL_MS = 0.5, 400

local felt_ms, credit = 0, 0

function headroom.feel(tick_ms)
    local weight = tick_ms > felt_ms and RISE or tick_ms / (tick_ms + FALL_MS)
    felt_ms = felt_ms + (tick_ms - felt_ms) * weight
end

function headroom.allowance(limit_ms, tick_ms)
    local share = next(world.humans) and ALONE_MS / WITH_HUMANS_MS or 1
    local earned = min((limit_ms - felt_ms) / ALONE_MS, MOST_PER_TICK, MOST_PER_MS * tick_ms)
    credit = credit % 1 + max(earned * share, min(tick_ms / SLOWEST_MS, 1))
    return math.floor(credit)
end

return headroom
