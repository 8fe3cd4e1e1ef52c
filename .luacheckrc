-- The bridge runs on Lua 5.1 to 5.4 and LuaJIT, so it may use only what they share.
std = "min"
max_line_length = 100

read_globals = {
    -- Missing from some versions; the script asks before it uses them.
    "jit", "loadstring", "unpack",
    math = { fields = { "atan2", "type" } },
    table = { fields = { "unpack" } },

    -- mod-ale
    "GetActiveGameEvents",
    "CreatePlayerbotFactory", "GetConfigValue", "GetCurrTime", "GetGUIDLow", "GetGuildByName",
    "GetItemTemplate", "GetPlayerByGUID", "GetPlayerByName", "GetPlayerGUID", "GetPlayersInWorld",
    "GetQuest",
    "GetRandomPlayerbotMgr", "GetRealmID", "HttpRequest", "PrintError", "RegisterAllCreatureEvent",
    "RegisterBGEvent", "RegisterGroupEvent", "RegisterGuildEvent", "RegisterPacketEvent",
    "RegisterPlayerEvent", "RegisterServerEvent", "RegisterTicketEvent", "ReloadALE", "RunCommand",

    "GetMapById",

    -- mod-realmctl
    "RealmctlHttpOutcome", "RealmctlHttpStart", "RealmctlModule", "RealmctlSetSkill",
    "RealmctlHush",
    "RealmctlTradeOffer",
    "RealmctlBattlegroundJoin", "RealmctlBattlegroundLeave", "RealmctlBattlegroundOpen",
    "RealmctlBattlegroundStatus", "RealmctlFinderIgnores", "RealmctlFinderJoin",
    "RealmctlFinderLeave", "RealmctlFinderSeat", "RealmctlFinderStatus", "RealmctlFinderTeleport",
    "RealmctlAnnounce", "RealmctlDisturbed", "RealmctlShelter", "RealmctlSleep", "RealmctlWake",
}

-- Only some versions have a global `unpack`, so the modules take it from base/tables.lua.
files["ale/src"] = { not_globals = { "unpack" } }
files["ale/src/base/tables.lua"] = { read_globals = { "unpack" } }

-- The simulator stands in for ALE, so it replaces what a script may only read.
files["simulator"] = {
    read_globals = { "newproxy" },
    globals = { "os", "print", "python", "PrintDebug", "PrintError", "PrintInfo" },
}
