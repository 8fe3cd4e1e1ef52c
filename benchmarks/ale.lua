-- The least of ALE that the bridge needs for bots that are online and in good repair. Its methods
-- only read or set a field, so nearly all the time that is measured is the script's own.
-- It takes the players as Lua source, so no Python object gets in.
local rows, folder = ...
local compile = loadstring or load
rows = compile("return " .. rows)()
local zone_at = {} -- by x

local ms, request = 0, nil
local handlers, players, everyone = {}, {}, {}
local CONFIG = {
    ["AzerothAI.Url"] = "http://bench", ["AzerothAI.Token"] = "token", LogsDir = folder,
}

local function nothing() end
local function always(value) return function() return value end end

local function fire(family, event, ...)
    local handler = handlers[family][event]
    if handler then return handler(event, ...) end
end

for _, family in ipairs({ "Player", "Server", "Group", "AllCreature" }) do
    handlers[family] = {}
    _G["Register" .. family .. "Event"] = function(event, handler)
        handlers[family][event] = handler
        return nothing
    end
end

local AI = { Reset = nothing, ResetStrategies = nothing }
AI.__index = AI
function AI:GetMaster() return self.master end
function AI:SetMaster(master) self.master = master end
function AI:HasStrategy(name) return self[name] == true end
function AI:ChangeStrategy(changes)
    for sign, name in changes:gmatch("([+-])([^,]+)") do self[name] = sign == "+" end
end

local item = { GetGUID = always(1) }
local Player = {
    GetEquippedItemBySlot = always(item), GetSpells = always({}), GetTypeId = always(4),
    GetHealth = always(100), GetCritterGUID = always(1),
    GetPureSkillValue = always(450), GetPureMaxSkillValue = always(450),
}
Player.__index = Player
for names, method in pairs({
    ["IsBot IsInWorld IsAlive HasSpell CanUseItem"] = always(true),
    ["HasUnitState IsInCombat IsCasting IsFlying HasSkill"] = always(false),
    ["GetGuildId GetTeam GetXP GetFreeTalentPoints GetUInt32Value GetO GetZ"] = always(0),
    ["GetItemByPos Dismount CastSpell SetPlayerFlag RemovePlayerFlag"] = nothing,
    ["SetUInt32Value DurabilityRepairAll SaveToDB UnbindInstance"] = nothing,
    ["GetGroupInvite GetTrader GetPet"] = always(nil),
}) do
    for name in names:gmatch("%S+") do Player[name] = method end
end
for place, name in ipairs({
    "GetGUIDLow", "GetAccountId", "GetName", "GetLevel", "GetMapId", "GetZoneId", "GetClass",
    "GetX", "GetY", "GetBotAI",
}) do
    Player[name] = function(self) return self[place] end
end

local CONTINENTS = { [0] = true, [1] = true, [530] = true, [571] = true, [609] = true }
function Player:GetInstanceId() return CONTINENTS[self[5]] and 0 or 1 end

local Group = { IsLFGGroup = always(false), IsBGGroup = always(false) }
Group.__index = Group
function Group:GetMembers() return self end
function Group:IsLeader(guid) return self[1][1] == guid end
function Group:IsMember(guid) return players[guid].group == self end
function Group:AddMember(player)
    self[#self + 1], player.group = player, self
    return true
end
function Group:RemoveMember(guid)
    for place = #self, 1, -1 do
        if self[place][1] == guid then table.remove(self, place).group = nil end
    end
end
function Group:Disband()
    for _, player in ipairs(self) do player.group = nil end
end
function Player:GetGroup() return self.group end
function Player:RemoveFromGroup() self.group:RemoveMember(self[1]) end
function Player:GroupCreate(other)
    local group = setmetatable({}, Group)
    return group:AddMember(self) and group:AddMember(other) and group
end

local arriving = {}
function Player:Teleport(map, x, y)
    self[5], self[6], self[8], self[9] = map, zone_at[x] or self[6], x, y
    arriving[#arriving + 1] = self
    return true
end
function Player:GetRelativePoint(yards) return self[8] + yards, self[9], 0 end

for index, row in ipairs(rows) do
    row[8], row[9], row[10] = 0, 0, setmetatable({}, AI)
    players[row[1]], everyone[index] = row, setmetatable(row, Player)
end

local manager = { GetPlayerBots = always({}) }
function manager.GetPlayerBot(_, guid) return players[guid] end

_G.GetRandomPlayerbotMgr, _G.GetPlayersInWorld = always(manager), always(everyone)
_G.CreatePlayerbotFactory = always(setmetatable({}, { __index = always(nothing) }))
_G.GetActiveGameEvents, _G.RegisterPacketEvent = always({}), always(nothing)
_G.GetRealmID, _G.GetGUIDLow = always(1), always(1)
_G.RealmctlFinderStatus, _G.RealmctlBattlegroundStatus = nothing, nothing
_G.RealmctlSleep, _G.RealmctlWake, _G.RealmctlDisturbed = always(true), nothing, always({})
function _G.GetPlayerGUID(guid) return guid end
function _G.GetCurrTime() return 3600000 + ms end
function _G.GetConfigValue(name) return CONFIG[name] or "" end
function _G.GetPlayerByGUID(guid) return players[guid] end
function _G.HttpRequest(method, url, ...)
    local given = { ... }
    request = { url = url, body = method == "POST" and given[1] or "", answer = given[#given] }
end

local bench = { complaints = "" }
function _G.PrintError(message) bench.complaints = bench.complaints .. message end

function bench.locate(x, zone) zone_at[x] = zone end

-- Gives the CPU seconds that the tick took, and the request that it left in flight.
function bench.tick(diff_ms, reply)
    ms = ms + diff_ms
    local began, answered = os.clock(), request
    request = nil
    if answered then answered.answer(200, reply) end
    for index = #arriving, 1, -1 do
        local player = table.remove(arriving, index)
        fire("Player", 27, player, player[6], player[6])
    end
    fire("Server", 13, diff_ms)
    return os.clock() - began, request and request.url, request and request.body
end

-- Gives the CPU seconds and the bytes that so many hits on the last player took.
function bench.hits(count)
    local victim = everyone[#everyone]
    fire("Player", 66, victim, victim, 1000)
    collectgarbage("stop")
    local held, began = collectgarbage("count"), os.clock()
    for _ = 1, count do assert(not fire("Player", 66, victim, victim, 1000)) end
    local took, grown = os.clock() - began, (collectgarbage("count") - held) * 1024
    collectgarbage("restart")
    return took, grown
end

function bench.is_armored(index)
    return fire("Player", 66, everyone[index], everyone[index], 1000) ~= nil
end

return bench
