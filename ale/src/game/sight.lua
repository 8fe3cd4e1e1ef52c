-- What humans can see of the open world.

local clock = require("base.clock")
local world = require("game.world")

local max, sqrt = math.max, math.sqrt

local sight = {}

-- The margin covers a rider's way between a look and the teleport that follows it.
local DEFAULT_YARDS, MARGIN_YARDS = 100, 20

local eyes, range, looked_at

local function look()
    if looked_at == clock.now then return end
    eyes, looked_at = {}, clock.now
    local set = tonumber(GetConfigValue("Visibility.Distance.Continents"))
    range = max(set or DEFAULT_YARDS, DEFAULT_YARDS) + MARGIN_YARDS
    for guid in pairs(world.humans) do
        local human = GetPlayerByGUID(guid)
        if human and human:GetInstanceId() == 0 then
            local map = human:GetMapId()
            eyes[map] = eyes[map] or {}
            table.insert(eyes[map], { human:GetX(), human:GetY() })
        end
    end
end

function sight.yards()
    look()
    return range
end

-- Where the nearest human stands who could see this place from `beyond` yards further off.
function sight.watcher(map, x, y, beyond)
    look()
    local nearest, least = nil, range + (beyond or 0)
    for _, eye in ipairs(eyes[map] or {}) do
        local yards = sqrt((eye[1] - x) ^ 2 + (eye[2] - y) ^ 2)
        if yards <= least then nearest, least = eye, yards end
    end
    return nearest
end

function sight.watcher_of(player, beyond)
    return sight.watcher(player:GetMapId(), player:GetX(), player:GetY(), beyond)
end

return sight
