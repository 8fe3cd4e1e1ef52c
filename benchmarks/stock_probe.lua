-- For the `stock` benchmark: notes how many are online, and the longest tick so far.

local path = os.getenv("REALMCTL_BENCH_NOTES")
if not path then return end
local wanted = tonumber(os.getenv("REALMCTL_BENCH_BOTS"))

local online, full_at, longest, noted_at = 0, 0, 0, 0

RegisterPlayerEvent(3, function()
    online = online + 1
    if online >= wanted and full_at == 0 then full_at = GetCurrTime() end
end)
RegisterPlayerEvent(4, function() online = online - 1 end)

RegisterServerEvent(13, function(_, diff_ms)
    longest = math.max(longest, diff_ms)
    if GetCurrTime() < noted_at + 1000 then return end
    noted_at = GetCurrTime()
    local file = assert(io.open(path, "a"))
    file:write(string.format("%d %d %d %d\n", noted_at, online, full_at, longest))
    file:close()
end)
