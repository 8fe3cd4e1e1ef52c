// Playerbots does not mark a bot's session as loading. So for each spell that it loads, the core counts
// all its spells again for the achievements, which is most of what the login costs. A client's login
// skips that, and so does one that the script has announced.

#include "RealmctlLua.h"

#include "AchievementMgr.h"
#include "Player.h"
#include "ScriptMgr.h"

#include <unordered_set>

namespace Realmctl
{
    namespace
    {
        std::unordered_set<uint32> announced;
        // The world's thread loads one character at a time, while no map is updated.
        uint32 loading = 0;

        // RealmctlAnnounce(guid): its next login is as a bot of realmctl's.
        int Announce(lua_State* L)
        {
            announced.insert(CheckCharacter(L, 1));
            return 0;
        }

        class Loading final : public PlayerScript
        {
        public:
            Loading() : PlayerScript("RealmctlLoading", {PLAYERHOOK_ON_LOAD_FROM_DB, PLAYERHOOK_ON_LOGIN}) { }

            void OnPlayerLoadFromDB(Player* player) override
            {
                uint32 const guid = player->GetGUID().GetCounter();
                loading = announced.erase(guid) && !player->isBeingLoaded() ? guid : 0;
            }

            void OnPlayerLogin(Player* /*player*/) override { loading = 0; }
        };

        class Recount final : public AchievementScript
        {
        public:
            Recount() : AchievementScript("RealmctlRecount", {ACHIEVEMENTHOOK_CAN_CHECK_CRITERIA}) { }

            bool CanCheckCriteria(AchievementMgr* achievements, AchievementCriteriaEntry const* criteria) override
            {
                return !loading || achievements->GetPlayer()->GetGUID().GetCounter() != loading
                    || (criteria->requiredType != ACHIEVEMENT_CRITERIA_TYPE_LEARN_SKILL_LINE
                        && criteria->requiredType != ACHIEVEMENT_CRITERIA_TYPE_LEARN_SKILLLINE_SPELLS);
            }
        };
    }

    void AddLoginCalls(lua_State* L)
    {
        AddGlobals(L, {{"RealmctlAnnounce", Announce}});
    }

    void AddLoginScripts()
    {
        new Loading();
        new Recount();
    }
}
