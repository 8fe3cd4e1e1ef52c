-- A reload discards this state but keeps everyone online. A file hands over what the server can't
-- be asked: who is between maps, which logins are under way, each bot's conduct, and which
-- creations were queued. `boots` are the earlier boots whose creations this one knows.

local files = require("base.files")
local json = require("base.json")
local complain = require("base.log").complain
local settings = require("base.settings")
local unpack = require("base.tables").unpack
local conduct = require("game.conduct")
local logins = require("game.logins")
local sleep = require("game.sleep")
local upkeep = require("game.upkeep")
local world = require("game.world")
local posts = require("queues.posts")
local BOOT = require("version").BOOT
local runner = require("wire.runner")

local loading, present = world.loading, world.present
local min = math.min

local handover = { boots = {} }

local FRESH_S, MAX_BOOTS = 60, 50

local function pack_entry(entry)
    local wanted = entry.conduct
    return {
        entry.guid, entry.account, entry.name, entry.bot,
        entry.level, entry.map, entry.zone, entry.guild,
        wanted and {
            wanted.intent, wanted.aggressive, wanted.mount, wanted.companion,
            wanted.recruitable_by, entry.post or false, entry.escorting or false,
            wanted.upkeep or false, entry.growing or false, entry.deserted_at ~= nil,
        } or false,
        entry.ours or false,
    }
end

local function unpack_entry(saved)
    local entry = present[saved[1]] or world.add(unpack(saved, 1, 4))
    entry.level, entry.map, entry.zone, entry.guild = unpack(saved, 5, 8)
    local wanted = saved[9]
    if wanted then
        conduct.assign(entry, {
            intent = wanted[1], aggressive = wanted[2], mount = wanted[3],
            companion = wanted[4], recruitable_by = wanted[5], upkeep = wanted[8],
        })
        entry.summoned, entry.post, entry.escorting = wanted[4], wanted[6], wanted[7]
        if wanted[9] then upkeep.note_level(entry) end
        entry.deserted_at = wanted[10] and 0 or nil
    end
    entry.ours = saved[10] or entry.conduct ~= nil
    if entry.ours then sleep.admit(entry) end
end

function handover.save()
    local state = {
        at = os.time(), uptime_ms = GetCurrTime(), players = {}, loading = {},
        results = runner.lasting_results(), posts = posts.pack(), idle_alone = sleep.wanted,
        boots = { BOOT, unpack(handover.boots, 1, min(#handover.boots, MAX_BOOTS - 1)) },
    }
    for guid, entry in pairs(present) do
        if entry.ours or not GetPlayerByGUID(guid) then
            state.players[#state.players + 1] = pack_entry(entry)
        end
    end
    for guid, target in pairs(loading) do
        state.loading[#state.loading + 1] = {
            guid = guid, account = target.account, name = target.name,
        }
    end
    local problem = files.write(files.path("handover.json"), json.encode(state))
    if problem then complain("handover", problem) end
end

-- A file that an earlier worldserver process left behind names players who are long gone.
local function is_from_this_run(state)
    local uptime_passed_s = (GetCurrTime() - state.uptime_ms) % 4294967296 / 1000
    return math.abs(os.time() - state.at - uptime_passed_s) < 2
end

function handover.restore()
    local path = files.path("handover.json")
    local content = files.read(path)
    if not content then return end
    os.remove(path)
    local state = json.decode(content)
    if not is_from_this_run(state) then return end
    runner.recall(state.results)
    handover.boots = state.boots
    -- Players come and go while no script is loaded, but what was queued stays queued.
    if os.time() - state.at > FRESH_S then return end
    for _, saved in ipairs(state.players) do unpack_entry(saved) end
    for _, target in ipairs(state.loading) do logins.watch(target) end
    posts.unpack(state.posts)
    sleep.wanted = state.idle_alone == true
end

function handover.find_players()
    for _, player in ipairs(GetPlayersInWorld()) do world.admit(player) end
    if not settings.has_playerbots() then return end
    for _, player in ipairs(GetRandomPlayerbotMgr():GetPlayerBots()) do
        if not present[player:GetGUIDLow()] then world.admit(player) end
    end
end

return handover
