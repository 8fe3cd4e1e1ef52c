// A sleeping bot is online, and costs the server next to nothing. The script says who sleeps; this
// wakes any whom something else reaches. All of it must run on the world's thread, between the
// updates of the maps.

#include "RealmctlLua.h"

#include "Map.h"
#include "Pet.h"
#include "Playerbots.h"
#include "ScriptMgr.h"
#include "SpellAuras.h"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

namespace Realmctl
{
    // Playerbots lists every bot but its random ones as a real player, and keeps all bots near a
    // real player active. Its only way off that list logs the bot out. The list is private, and an
    // explicit instantiation is the one place where C++ lets a private member be named.
    std::vector<Player*>& RealPlayers();

    template <auto List>
    struct RealPlayersAt
    {
        friend std::vector<Player*>& RealPlayers() { return sRandomPlayerbotMgr.*List; }
    };

    template struct RealPlayersAt<&RandomPlayerbotMgr::players>;

    namespace
    {
        // The server updates every creature that a player can see, and no spawn has just this phase.
        constexpr uint32 EmptyPhase = 1u << 31;
        constexpr uint32 LookEveryMs = 200;
        constexpr uint32 AiPauseMs = 60 * IN_MILLISECONDS;
        constexpr std::size_t MostWokenAtOnce = 200;

        struct Sleeper
        {
            WorldLocation place;
            bool wasListed;
        };

        struct Inbox : PlayerbotAI
        {
            using PlayerbotAI::chatCommands;
            using PlayerbotAI::chatReplies;
        };

        std::unordered_map<Player*, Sleeper> sleepers;
        std::vector<uint32> disturbed;

        // Playerbots hands each line of any channel to every bot, with a bare pointer to its
        // speaker, who may be long gone when a sleeper gets to it. `lfg` asks far bots to group.
        bool IsSpokenTo(PlayerbotAI* ai)
        {
            auto& commands = ai->*&Inbox::chatCommands;
            commands.remove_if([](ChatCommandHolder& line)
            {
                std::string const& text = line.GetCommand();
                return line.GetType() == CHAT_MSG_CHANNEL && text != "lfg" && !text.starts_with("lfg ");
            });
            if (commands.empty())
                (ai->*&Inbox::chatReplies).clear();
            return !commands.empty();
        }

        bool IsOccupied(Player* bot)
        {
            return !bot->IsInWorld() || bot->IsBeingTeleported() || !bot->IsAlive() || bot->IsInCombat()
                || bot->IsInFlight() || bot->GetTransport() || bot->GetVehicle() || bot->GetTradeData()
                || bot->GetGroupInvite() || bot->GetGuildIdInvited() || bot->GetArenaTeamIdInvited()
                || bot->InBattleground() || bot->InBattlegroundQueue();
        }

        bool WasMoved(Player const* bot, WorldLocation const& place)
        {
            return bot->GetMapId() != place.GetMapId() || bot->GetExactDist2dSq(&place) > 1.0f;
        }

        // Time would do this for a bot that is awake. One that woke hurt would sit and eat for half a
        // minute in front of the human who woke it.
        void Recover(Unit* unit)
        {
            if (!unit || !unit->IsAlive())
                return;
            unit->RemoveAppliedAuras([](AuraApplication const* aura)
            {
                return !aura->IsPositive() && !aura->GetBase()->IsPermanent();
            });
            unit->SetFullHealth();
            unit->SetPower(POWER_MANA, unit->GetMaxPower(POWER_MANA));
        }

        void Wake(Player* bot)
        {
            auto const entry = sleepers.extract(bot);
            if (!entry)
                return;
            Sleeper const& sleeper = entry.mapped();
            if (Map* map = bot->FindMap(); map && !bot->GetMapRef().isValid())
                bot->GetMapRef().link(map, bot);
            uint32 const phase = bot->GetPhaseByAuras();
            bot->SetPhaseMask(phase ? phase : uint32(PHASEMASK_NORMAL), true);
            if (Pet* pet = bot->GetPet(); pet && pet->IsInWorld())
                pet->GetMap()->AddObjectToPendingUpdateList(pet);
            if (sleeper.wasListed)
                RealPlayers().push_back(bot);
            if (PlayerbotAI* ai = GET_PLAYERBOT_AI(bot))
            {
                IsSpokenTo(ai);
                // It would go by an answer from its sleep, and so be away for ten seconds more.
                ai->AllowActivity(ALL_ACTIVITY, true);
                ai->SetNextCheckDelay(urand(0, 500));
            }
        }

        // RealmctlSleep(bot): whether it sleeps now. One that is in the middle of something doesn't.
        int Sleep(lua_State* L)
        {
            Player* bot = CheckBot(L, 1);
            PlayerbotAI* ai = GET_PLAYERBOT_AI(bot);
            if (ai && !sleepers.contains(bot) && !IsOccupied(bot) && !bot->IsNonMeleeSpellCast(false) && !IsSpokenTo(ai))
            {
                Recover(bot);
                Recover(bot->GetPet());
                sleepers.emplace(bot, Sleeper{bot->GetWorldLocation(), std::erase(RealPlayers(), bot) > 0});
                ai->SetNextCheckDelay(AiPauseMs);
                bot->SetPhaseMask(EmptyPhase, false);
                bot->UpdateObjectVisibility(true, true);
                // A map updates the players on its list, and the cells around them. An instance
                // also goes by that list to tell whether it may be unloaded.
                if (bot->GetMap()->Instanceable())
                    bot->StopMoving();
                else
                {
                    bot->GetMapRef().unlink();
                    if (Pet* pet = bot->GetPet(); pet && pet->IsInWorld())
                        pet->GetMap()->RemoveObjectFromMapUpdateList(pet);
                }
            }
            lua_pushboolean(L, sleepers.contains(bot));
            return 1;
        }

        // RealmctlWake(bot): harmless for one that is awake, or offline.
        int WakeOne(lua_State* L)
        {
            Wake(FindPlayer(CheckCharacter(L, 1)));
            return 0;
        }

        // RealmctlDisturbed(): the guids of those whom the module has woken since it was last asked.
        int Disturbed(lua_State* L)
        {
            lua_newtable(L);
            for (uint32 guid : disturbed)
            {
                lua_pushinteger(L, guid);
                Append(L);
            }
            disturbed.clear();
            return 1;
        }

        class Watch final : public WorldScript
        {
        public:
            Watch() : WorldScript("RealmctlSleepWatch", {WORLDHOOK_ON_UPDATE}) { }

            void OnUpdate(uint32 diff) override
            {
                if ((_sinceLook += diff) < LookEveryMs)
                    return;
                _sinceLook = 0;
                std::vector<Player*> reached;
                for (auto const& [bot, sleeper] : sleepers)
                {
                    PlayerbotAI* ai = GET_PLAYERBOT_AI(bot);
                    if (ai && !IsSpokenTo(ai) && !IsOccupied(bot) && !WasMoved(bot, sleeper.place))
                        ai->SetNextCheckDelay(AiPauseMs);
                    else if (reached.size() < MostWokenAtOnce)
                        reached.push_back(bot);
                }
                for (Player* bot : reached)
                {
                    Wake(bot);
                    disturbed.push_back(bot->GetGUID().GetCounter());
                }
            }

        private:
            uint32 _sinceLook = 0;
        };

        class Leaving final : public PlayerScript
        {
        public:
            Leaving() : PlayerScript("RealmctlSleepLeaving", {PLAYERHOOK_ON_BEFORE_LOGOUT}) { }

            // Before Playerbots takes it off its list for good.
            void OnPlayerBeforeLogout(Player* player) override { Wake(player); }
        };
    }

    void AddSleepCalls(lua_State* L)
    {
        AddGlobals(L, {
            {"RealmctlSleep", Sleep},
            {"RealmctlWake", WakeOne},
            {"RealmctlDisturbed", Disturbed},
        });
    }

    void AddSleepScripts()
    {
        new Watch();
        new Leaving();
    }

    void WakeAll()
    {
        while (!sleepers.empty())
            Wake(sleepers.begin()->first);
        disturbed.clear();
    }
}
