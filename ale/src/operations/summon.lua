-- Puts a bot in a human's group, and brings it to their side.

local refusals = require("base.refusals")
local is_integer = require("base.shapes").is_integer
local text = require("base.text")
local bots = require("game.bots")
local conduct = require("game.conduct")
local parties = require("game.parties")
local summoned = require("game.summoned")
local walking = require("game.walking")
local world = require("game.world")
local direct = require("operations.direct")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

local RAID_SIZE = 40
-- A sunflower's spiral: everyone has the same room, and forty stand within eleven yards.
local NEAREST_YARDS, SPACING_YARDS, GOLDEN_ANGLE = 3, 1.2, 2.39996

local function find_human(op, bot)
    local name, entry = op.human.name, world.humans[op.human.guid]
    if not (entry and entry.key == text.fold(name)) then refuse("absent", "%s is offline", name) end
    local human = world.look(entry) or refuse("busy", "%s is between maps", name)
    local group = human:GetGroup()
    if human:GetTeam() ~= bot:GetTeam() then
        refuse("failed", "%s is of the other faction", name)
    elseif human:InBattleground() or group and (group:IsBGGroup() or group:IsLFGGroup()) then
        refuse("failed", "%s is in a battleground's or the Dungeon Finder's group", name)
    end
    local occupation = entry.dead and "dead" or entry.fighting and "in combat"
        or (entry.in_transit or human:IsFlying()) and "in the air"
    if occupation then refuse("busy", "%s is %s", name, occupation) end
    return human
end

local function make_free(entry, player, group)
    if entry.with_human or entry.team then
        refuse("failed", "%s is in another player's group", entry.name)
    elseif player:InBattleground() then
        refuse("failed", "%s is in a battleground", entry.name)
    elseif group and group:GetMembersCount() >= RAID_SIZE then
        refuse("failed", "the raid is full")
    end
    parties.leave(entry)
    walking.stop(entry)
    player:RemoveFromGroup()
end

local function join(op, entry, player, human)
    local group = human:GetGroup()
    make_free(entry, player, group)
    direct.run({ target = op.target, conduct = op.conduct })
    if group then
        if group:IsFull() then group:ConvertToRaid() end
        group:AddMember(player)
    else
        human:GroupCreate(player)
    end
    if not summoned.is_with(player, op.human.guid) then
        refuse("failed", "the server did not let %s join the group", entry.name)
    end
    -- Or Playerbots would, and have each of them whisper a greeting.
    player:GetBotAI():SetMaster(human)
end

function operation.run(op)
    summoned.check(op)
    expect(is_integer(op.place, 0, RAID_SIZE), "`place` is a whole number from 0 to 40")
    local entry, player = bots.claim(op)
    if entry.arriving then refuse("busy", "%s is in transit", entry.name) end
    local human = find_human(op, player)
    if not summoned.is_with(player, op.human.guid) then join(op, entry, player, human) end
    local group = human:GetGroup()
    if op.raid and not group:IsRaidGroup() then group:ConvertToRaid() end
    summoned.hold(entry, player, op)

    local yards, angle = NEAREST_YARDS + SPACING_YARDS * op.place ^ 0.5, GOLDEN_ANGLE * op.place
    local point = { human:GetMapId(), human:GetRelativePoint(yards, angle % (2 * math.pi)) }
    local instance = human:GetInstanceId()
    return summoned.carry(op, entry, player, point, function(arrived)
        if arrived:GetInstanceId() ~= instance then
            refuse("failed", "%s is bound to another instance of that place", entry.name)
        end
        conduct.tend(entry)
        return { who = world.who(entry, arrived) }
    end)
end

return operation
