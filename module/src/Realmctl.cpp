// Where mod-realmctl meets the server. It takes from mod-ale only the Lua state and its lock.

#if !__has_include("LuaEngine.h") || !__has_include("Playerbots.h")
#error "mod-realmctl needs mod-ale and mod-playerbots beside it in modules/"
#endif

#include "RealmctlLua.h"

#include "Log.h"
#include "LuaEngine.h"
#include "Playerbots.h"
#include "ScriptMgr.h"

#include <utility>

namespace Realmctl
{
    namespace
    {
        constexpr int Version = 2;
        constexpr char const* InstalledKey = "realmctl.installed";

        // RealmctlModule(): the version, and whether the bot calls are this module's.
        int Describe(lua_State* L)
        {
            lua_pushinteger(L, Version);
            lua_pushvalue(L, lua_upvalueindex(1));
            return 2;
        }

        // mod-ale's SetSkill mixed up its arguments until July 2026. It is not replaced, because
        // the realm's other scripts may count on that.
        int SetSkill(lua_State* L)
        {
            Player* player = CheckPlayer(L, 1);
            auto const field = [L](int index) { return uint16(CheckNumber(L, index, 0xFFFF)); };
            player->SetSkill(field(2), field(3), field(4), field(5));
            return 0;
        }

        // RealmctlTradeOffer(player): the copper that it has put up, and its items as {entry, count}.
        int TradeOffer(lua_State* L)
        {
            TradeData const* trade = CheckPlayer(L, 1)->GetTradeData();
            lua_pushnumber(L, trade ? trade->GetMoney() : 0);
            lua_newtable(L);
            for (int slot = 0, count = 0; trade && slot < TRADE_SLOT_TRADED_COUNT; ++slot)
            {
                if (Item const* item = trade->GetItem(TradeSlots(slot)))
                {
                    lua_newtable(L);
                    lua_pushinteger(L, item->GetEntry());
                    lua_rawseti(L, -2, 1);
                    lua_pushinteger(L, item->GetCount());
                    lua_rawseti(L, -2, 2);
                    lua_rawseti(L, -2, ++count);
                }
            }
            return 2;
        }

        // RealmctlShelter(bot, on): ends its fight, and keeps it out of others. A bot that is fighting,
        // flying or falling turns a queue's offer down, or is left behind.
        int Shelter(lua_State* L)
        {
            Player* bot = CheckBot(L, 1);
            bool const on = lua_toboolean(L, 2);
            bot->SetImmuneToAll(on);
            if (on)
            {
                bot->CombatStopWithPets(true);
                if (bot->IsInFlight())
                {
                    bot->GetMotionMaster()->MovementExpired();
                    bot->CleanupAfterTaxiFlight();
                }
                bot->RemoveUnitMovementFlag(MOVEMENTFLAG_FALLING | MOVEMENTFLAG_FALLING_FAR);
                // Only a client tells the core that a descent is over, so any bot that has walked
                // downhill seems to be falling.
                bot->SetFallInformation(0, bot->GetPositionZ());
                bot->StopMirrorTimers();
            }
            return 0;
        }

        // Playerbots' switch for its small talk, in the versions that call it so.
        bool* TalkSwitch([[maybe_unused]] auto& settings)
        {
            if constexpr (requires { settings.randomBotTalk; })
                return &settings.randomBotTalk;
            else
                return nullptr;
        }

        bool* hushed = nullptr;

        // RealmctlHush(): Playerbots makes no small talk in answer to what is said in this tick.
        int Hush(lua_State* /*L*/)
        {
#ifdef sPlayerbotAIConfig
            if (bool* talks = TalkSwitch(sPlayerbotAIConfig); talks && *talks)
            {
                *talks = false;
                hushed = talks;
            }
#endif
            return 0;
        }

        void EndHush()
        {
            if (hushed)
                *std::exchange(hushed, nullptr) = true;
        }

        int Install(lua_State* L)
        {
            bool const givesBotCalls = !HasGlobal(L, "GetRandomPlayerbotMgr");
            if (givesBotCalls)
                AddBotCalls(L);
            AddHttpCalls(L);
            AddFinderCalls(L);
            AddBattlegroundCalls(L);
            AddLoginCalls(L);
            AddSleepCalls(L);
            AddGlobals(L, {
                {"RealmctlSetSkill", SetSkill},
                {"RealmctlTradeOffer", TradeOffer},
                {"RealmctlShelter", Shelter},
                {"RealmctlHush", Hush},
            });
            lua_pushboolean(L, givesBotCalls);
            lua_pushcclosure(L, Describe, 1);
            lua_setglobal(L, "RealmctlModule");
            return 0;
        }

        // A new state can have the address of the old one, so the mark is kept inside it.
        void InstallOnce()
        {
            LOCK_ALE;
            lua_State* L = sALE ? sALE->L : nullptr;
            if (!L)
                return WakeAll();
            int const top = lua_gettop(L);
            lua_getfield(L, LUA_REGISTRYINDEX, InstalledKey);
            if (lua_isnil(L, -1))
            {
                // The script that would have woken them is gone.
                WakeAll();
                lua_pushboolean(L, true);
                lua_setfield(L, LUA_REGISTRYINDEX, InstalledKey);
                lua_pushcfunction(L, Install);
                if (lua_pcall(L, 0, 0, 0) != 0)
                    LOG_ERROR("module", "[realmctl] mod-realmctl is off: {}", luaL_optstring(L, -1, ""));
            }
            lua_settop(L, top);
        }

        class LuaCalls final : public WorldScript
        {
        public:
            LuaCalls() : WorldScript("RealmctlLuaCalls",
                {WORLDHOOK_ON_AFTER_CONFIG_LOAD, WORLDHOOK_ON_UPDATE, WORLDHOOK_ON_AFTER_UNLOAD_ALL_MAPS}) { }

            void OnAfterConfigLoad(bool /*reload*/) override { InstallOnce(); }

            // mod-ale tells nobody of a reload, and gives the scripts their first tick at once.
            // The calls are back before their second.
            void OnUpdate(uint32 /*diff*/) override
            {
                InstallOnce();
                EndHush();
            }

            void OnAfterUnloadAllMaps() override { FinishHttp(); }
        };

        // Later cores have another name for it.
        bool HasNoClient(auto const* session)
        {
            if constexpr (requires { session->IsBot(); })
                return session->IsBot();
            else
                return session->IsHeadless();
        }

        // Playerbots keeps a Realm First from its random bots only, and mod-ale has no hook that
        // can refuse an achievement. A player's alts have another manager, and are left alone.
        class RealmFirsts final : public PlayerScript
        {
        public:
            RealmFirsts() : PlayerScript("RealmctlRealmFirsts", {PLAYERHOOK_ON_BEFORE_ACHI_COMPLETE}) { }

            bool OnPlayerBeforeAchievementComplete(Player* player, AchievementEntry const* achievement) override
            {
                constexpr uint32 realmFirst = ACHIEVEMENT_FLAG_REALM_FIRST_REACH | ACHIEVEMENT_FLAG_REALM_FIRST_KILL;
                if (!(achievement->flags & realmFirst) || !HasNoClient(player->GetSession()))
                    return true;
                bool const loggingIn = !GET_PLAYERBOT_AI(player);
                return !loggingIn && !sRandomPlayerbotMgr.GetPlayerBot(player->GetGUID());
            }
        };
    }

    bool IsOwnerless(Player const* player)
    {
        return HasNoClient(player->GetSession()) && sRandomPlayerbotMgr.GetPlayerBot(player->GetGUID());
    }
}

// The core makes this name from the folder's, which must be mod-realmctl.
void Addmod_realmctlScripts()
{
    new Realmctl::LuaCalls();
    new Realmctl::RealmFirsts();
    Realmctl::AddFinderScripts();
    Realmctl::AddLoginScripts();
    Realmctl::AddSleepScripts();
}
