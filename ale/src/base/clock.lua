-- The time. `clock.now` is in milliseconds since this script was loaded, as it was last read.

local clock = { now = 0 }

local last = GetCurrTime()

function clock.read()
    -- The server's counter wraps after 49 days.
    local current = GetCurrTime()
    clock.now, last = clock.now + (current - last) % 4294967296, current
    return clock.now
end

return clock
