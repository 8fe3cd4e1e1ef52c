-- The hooks that report what happens in the world.

local log = require("base.log")
local armor = require("game.armor")
local company = require("game.company")
local conduct = require("game.conduct")
local groups = require("game.groups")
local logins = require("game.logins")
local sleep = require("game.sleep")
local talk = require("game.talk")
local upkeep = require("game.upkeep")
local world = require("game.world")
local outbox = require("wire.outbox")

local listen, safely = log.listen, log.safely
local armored, loading, present = world.armored, world.loading, world.present

local listeners = {}

-- Some hooks fire before a login and after a logout, when the player is not present.
local function on_player(event, handler)
    safely(listen, RegisterPlayerEvent, event, function(player, ...)
        local entry = present[player:GetGUIDLow()]
        if entry then handler(entry, player, ...) end
    end)
end

local function relay(event, kind, humans_only)
    on_player(event, function(entry, player)
        if not (humans_only and entry.bot) then outbox.tell(kind, entry, player) end
    end)
end

local function note_own_group(entry, player, joined)
    local group = not entry.bot and player:GetGroup()
    if group then groups.note(group, entry.guid, joined) end
end

function listeners.start()
    listen(RegisterPlayerEvent, 3, function(player)
        local entry = world.admit(player)
        conduct.assign(entry, nil)
        logins.welcome(entry, player)
        outbox.tell("login", entry, player)
        entry.told_zone = entry.zone
        note_own_group(entry, player, true)
    end)
    on_player(4, function(entry, player)
        safely(note_own_group, entry, player, false)
        conduct.assign(entry, nil)
        sleep.forget(entry)
        world.remove(entry.guid)
        outbox.tell("logout", entry, player)
    end)
    -- This also finds whoever was between maps when the script was first loaded.
    listen(RegisterPlayerEvent, 28, function(player)
        local guid = player:GetGUIDLow()
        local entry = present[guid] or not loading[guid] and world.admit(player)
        if entry then outbox.tell("map", entry, player) end
    end)
    on_player(27, function(entry, player, zone, area)
        if zone ~= entry.told_zone then
            entry.told_zone = zone
            outbox.tell("zone", entry, player, { area = area })
        end
    end)
    on_player(13, function(entry, player, old)
        outbox.tell("level", entry, player, { old = old })
        if entry.level > old then upkeep.note_level(entry) end
    end)
    relay(30, "first_login")
    relay(33, "combat_enter", true)
    relay(34, "combat_leave", true)
    for event, kind in pairs({ [45] = "achievement", [63] = "quest" }) do
        on_player(event, function(entry, player, subject)
            outbox.tell(kind, entry, player, { id = subject:GetId() })
        end)
    end

    listen(RegisterPlayerEvent, 8, function(killer, player)
        local entry = present[player:GetGUIDLow()]
        if entry and armored[entry.guid] then
            armor.report_death(entry, player)
        elseif entry then
            outbox.tell("killed", entry, player, { by = killer:GetName() })
        end
    end)
    listen(RegisterPlayerEvent, 6, function(_, player)
        local entry = armored[player:GetGUIDLow()]
        if entry then armor.report_death(entry, player) end
    end)
    on_player(35, function(entry, player)
        armor.report_death(entry, player)
        conduct.note_release(entry)
        outbox.tell("repop", entry, player)
    end)
    on_player(36, function(entry, player)
        entry.mourned = false
        outbox.tell("resurrect", entry, player)
    end)

    for event, joined in pairs({ [1] = true, [3] = false }) do
        listen(RegisterGroupEvent, event, function(group, guid)
            groups.note(group, GetGUIDLow(guid), joined)
        end)
    end
    listen(RegisterGroupEvent, 5, function(group) groups.note(group, 0, false) end)

    talk.start()
    company.start()

    listen(RegisterServerEvent, 14, function() outbox.emit("startup", {}) end)
    listen(RegisterServerEvent, 25, function(zone, state, grade)
        outbox.emit("weather", { zone = zone, state = state, grade = grade })
    end)
    listen(RegisterServerEvent, 34, function(id) outbox.emit("game_event_start", { id = id }) end)
    listen(RegisterServerEvent, 35, function(id) outbox.emit("game_event_stop", { id = id }) end)
end

return listeners
