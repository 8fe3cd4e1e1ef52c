// The Playerbots calls that mod-ale has from August 2026, under its names and with its arguments.
//
// A handle holds a guid, never a pointer, so one that outlives its bot gives a Lua error.
// Playerbots' settings are left alone here, since their C++ names change between its versions.

#include "RealmctlLua.h"

#include "PlayerbotFactory.h"
#include "Playerbots.h"

namespace Realmctl
{
    namespace
    {
        constexpr char const* ManagerKey = "realmctl.RandomPlayerbotMgr";
        constexpr char const* AiKey = "realmctl.PlayerbotAI";
        constexpr char const* FactoryKey = "realmctl.PlayerbotFactory";

        struct FactoryHandle
        {
            uint32 character;
            uint32 level;
            uint32 quality;
            uint32 gearScoreLimit;
        };

        ObjectGuid CheckGuid(lua_State* L, int index)
        {
            return ObjectGuid::Create<HighGuid::Player>(CheckCharacter(L, index));
        }

        PlayerbotAI* AiOf(lua_State* L, uint32 character)
        {
            Player* bot = FindPlayer(character);
            PlayerbotAI* ai = bot ? GET_PLAYERBOT_AI(bot) : nullptr;
            if (!ai)
                luaL_error(L, "that character is not online as a bot");
            return ai;
        }

        // The manager

        int GetRandomPlayerbotMgr(lua_State* L)
        {
            PushHandle(L, ManagerKey, true);
            return 1;
        }

        int AddPlayerBot(lua_State* L)
        {
            ObjectGuid const guid = CheckGuid(L, 2);
            sRandomPlayerbotMgr.AddPlayerBot(guid, CheckNumber(L, 3, 0x7FFFFFFF));
            return 0;
        }

        int LogoutPlayerBot(lua_State* L)
        {
            sRandomPlayerbotMgr.LogoutPlayerBot(CheckGuid(L, 2));
            return 0;
        }

        int GetPlayerBot(lua_State* L)
        {
            PushPlayer(L, sRandomPlayerbotMgr.GetPlayerBot(CheckGuid(L, 2)));
            return 1;
        }

        int GetPlayerBots(lua_State* L)
        {
            lua_newtable(L);
            int count = 0;
            auto const end = sRandomPlayerbotMgr.GetPlayerBotsEnd();
            for (auto bot = sRandomPlayerbotMgr.GetPlayerBotsBegin(); bot != end; ++bot)
            {
                PushPlayer(L, bot->second);
                if (lua_isnil(L, -1))
                    lua_pop(L, 1);
                else
                    lua_rawseti(L, -2, ++count);
            }
            return 1;
        }

        // A bot's AI

        int GetBotAI(lua_State* L)
        {
            uint32 const character = CheckCharacter(L, 1);
            Player* player = FindPlayer(character);
            if (player && GET_PLAYERBOT_AI(player))
                PushHandle(L, AiKey, character);
            else
                lua_pushnil(L);
            return 1;
        }

        PlayerbotAI* CheckAi(lua_State* L)
        {
            return AiOf(L, *static_cast<uint32*>(luaL_checkudata(L, 1, AiKey)));
        }

        BotState CheckState(lua_State* L, int index)
        {
            return BotState(OptionalNumber(L, index, BOT_STATE_DEAD, BOT_STATE_NON_COMBAT));
        }

        int HasStrategy(lua_State* L)
        {
            PlayerbotAI* ai = CheckAi(L);
            BotState const state = CheckState(L, 3);
            char const* name = luaL_checkstring(L, 2);
            lua_pushboolean(L, ai->HasStrategy(name, state));
            return 1;
        }

        int ChangeStrategy(lua_State* L)
        {
            PlayerbotAI* ai = CheckAi(L);
            BotState const state = CheckState(L, 3);
            char const* changes = luaL_checkstring(L, 2);
            ai->ChangeStrategy(changes, state);
            return 0;
        }

        int GetStrategies(lua_State* L)
        {
            PlayerbotAI* ai = CheckAi(L);
            BotState const state = CheckState(L, 2);
            lua_newtable(L);
            int count = 0;
            for (std::string const& name : ai->GetStrategies(state))
            {
                lua_pushstring(L, name.c_str());
                lua_rawseti(L, -2, ++count);
            }
            return 1;
        }

        int ResetStrategies(lua_State* L)
        {
            CheckAi(L)->ResetStrategies(OptionalFlag(L, 2, false));
            return 0;
        }

        int Reset(lua_State* L)
        {
            CheckAi(L)->Reset(OptionalFlag(L, 2, false));
            return 0;
        }

        int GetState(lua_State* L)
        {
            lua_pushinteger(L, CheckAi(L)->GetState());
            return 1;
        }

        int GetMaster(lua_State* L)
        {
            PushPlayer(L, CheckAi(L)->GetMaster());
            return 1;
        }

        int SetMaster(lua_State* L)
        {
            Player* master = lua_isnoneornil(L, 2) ? nullptr : CheckPlayer(L, 2);
            CheckAi(L)->SetMaster(master);
            return 0;
        }

        int DoSpecificAction(lua_State* L)
        {
            PlayerbotAI* ai = CheckAi(L);
            char const* action = luaL_checkstring(L, 2);
            char const* qualifier = luaL_optstring(L, 4, "");
            lua_pushboolean(L, ai->DoSpecificAction(action, Event(), OptionalFlag(L, 3, false), qualifier));
            return 1;
        }

        // The factory

        int CreatePlayerbotFactory(lua_State* L)
        {
            FactoryHandle const handle{
                CheckCharacter(L, 1), CheckNumber(L, 2, STRONG_MAX_LEVEL),
                OptionalNumber(L, 3, ITEM_QUALITY_HEIRLOOM, 0), OptionalNumber(L, 4, 0x7FFFFFFF, 0)};
            AiOf(L, handle.character);
            PushHandle(L, FactoryKey, handle);
            return 1;
        }

        PlayerbotFactory CheckFactory(lua_State* L)
        {
            auto const handle = *static_cast<FactoryHandle*>(luaL_checkudata(L, 1, FactoryKey));
            Player* bot = AiOf(L, handle.character)->GetBot();
            return PlayerbotFactory(bot, handle.level, handle.quality, handle.gearScoreLimit);
        }

        int InitTalentsBySpecNo(lua_State* L)
        {
            Player* bot = AiOf(L, CheckCharacter(L, 2))->GetBot();
            uint32 const spec = CheckNumber(L, 3, MAX_SPECNO - 1);
            PlayerbotFactory::InitTalentsBySpecNo(bot, spec, OptionalFlag(L, 4, false));
            return 0;
        }

        int InitTalentsTree(lua_State* L)
        {
            lua_pushinteger(L, CheckFactory(L).InitTalentsTree(
                OptionalFlag(L, 2, false), OptionalFlag(L, 3, true), OptionalFlag(L, 4, false)));
            return 1;
        }

        int InitEquipment(lua_State* L)
        {
            CheckFactory(L).InitEquipment(OptionalFlag(L, 2, false), OptionalFlag(L, 3, true));
            return 0;
        }

        int InitBags(lua_State* L)
        {
            CheckFactory(L).InitBags(OptionalFlag(L, 2, true));
            return 0;
        }

        int InitGlyphs(lua_State* L)
        {
            CheckFactory(L).InitGlyphs(OptionalFlag(L, 2, false));
            return 0;
        }

        int ApplyEnchantAndGems(lua_State* L)
        {
            CheckFactory(L).ApplyEnchantAndGemsNew(OptionalFlag(L, 2, true));
            return 0;
        }

        int GetMostPointsTalentTree(lua_State* L)
        {
            lua_pushinteger(L, CheckPlayer(L, 1)->GetMostPointsTalentTree());
            return 1;
        }
    }

// A call, not a pointer to the member, so that a new default argument does not break the build.
#define FACTORY_STEP(name) {#name, [](lua_State* L) { CheckFactory(L).name(); return 0; }}

    void AddBotCalls(lua_State* L)
    {
        DefineClass(L, ManagerKey, "RandomPlayerbotMgr", {
            {"AddPlayerBot", AddPlayerBot},
            {"LogoutPlayerBot", LogoutPlayerBot},
            {"GetPlayerBot", GetPlayerBot},
            {"GetPlayerBots", GetPlayerBots},
        });
        DefineClass(L, AiKey, "PlayerbotAI", {
            {"HasStrategy", HasStrategy},
            {"ChangeStrategy", ChangeStrategy},
            {"GetStrategies", GetStrategies},
            {"ResetStrategies", ResetStrategies},
            {"Reset", Reset},
            {"GetState", GetState},
            {"GetMaster", GetMaster},
            {"SetMaster", SetMaster},
            {"DoSpecificAction", DoSpecificAction},
        });
        DefineClass(L, FactoryKey, "PlayerbotFactory", {
            {"InitTalentsBySpecNo", InitTalentsBySpecNo},
            {"InitTalentsTree", InitTalentsTree},
            {"InitEquipment", InitEquipment},
            {"InitBags", InitBags},
            {"InitGlyphs", InitGlyphs},
            {"ApplyEnchantAndGems", ApplyEnchantAndGems},
            FACTORY_STEP(InitAttunementQuests),
            FACTORY_STEP(InitSkills),
            FACTORY_STEP(InitClassSpells),
            FACTORY_STEP(InitAvailableSpells),
            FACTORY_STEP(InitMounts),
            FACTORY_STEP(InitPet),
            FACTORY_STEP(InitPetTalents),
            FACTORY_STEP(InitAmmo),
            FACTORY_STEP(InitReagents),
            FACTORY_STEP(InitFood),
            FACTORY_STEP(InitConsumables),
            FACTORY_STEP(InitPotions),
        });
        AddPlayerMethods(L, {
            {"GetBotAI", GetBotAI},
            {"GetMostPointsTalentTree", GetMostPointsTalentTree},
        });
        AddGlobals(L, {
            {"GetRandomPlayerbotMgr", GetRandomPlayerbotMgr},
            {"CreatePlayerbotFactory", CreatePlayerbotFactory},
        });
    }
}
