// The Dungeon Finder, which no binding reaches, and which Playerbots opens to random bots alone.

#include "RealmctlLua.h"

#include "DBCStores.h"
#include "Group.h"
#include "InstanceSaveMgr.h"
#include "LFGMgr.h"
#include "Player.h"
#include "ScriptMgr.h"

namespace Realmctl
{
    namespace
    {
        using namespace lfg;

        constexpr uint32 AnyRoles = PLAYER_ROLE_TANK | PLAYER_ROLE_HEALER | PLAYER_ROLE_DAMAGE;
        constexpr int MostDungeons = 128;

        // The bot whose locks are being worked out for RealmctlFinderJoin, on the world thread.
        thread_local Player const* joining = nullptr;

        char const* NameOf(LfgState state)
        {
            switch (state)
            {
                case LFG_STATE_ROLECHECK: return "rolecheck";
                case LFG_STATE_QUEUED: return "queued";
                case LFG_STATE_PROPOSAL: return "proposed";
                case LFG_STATE_BOOT: return "vote";
                case LFG_STATE_DUNGEON: return "dungeon";
                case LFG_STATE_FINISHED_DUNGEON: return "finished";
                default: return "none";
            }
        }

        Group* FinderGroup(Player* player)
        {
            Group* group = player->GetGroup();
            return group && group->isLFGGroup() ? group : nullptr;
        }

        bool IsLocked(ObjectGuid guid, LFGDungeonData const* dungeon)
        {
            LfgLockMap const& locks = sLFGMgr->GetLockedDungeons(guid);
            auto const lock = locks.find(dungeon->Entry());
            if (lock == locks.end())
                return false;
            // A random heroic may be one that the player has done today.
            return lock->second != LFG_LOCKSTATUS_RAID_LOCKED
                || sLFGMgr->IsDungeonDisabled(dungeon->map, dungeon->difficulty);
        }

        void AppendDungeon(lua_State* L, Player* player, LFGDungeonData const* dungeon, bool checkLocks)
        {
            if (checkLocks && IsLocked(player->GetGUID(), dungeon))
                return;
            if (Group const* group = checkLocks ? player->GetGroup() : nullptr)
                for (Group::MemberSlot const& member : group->GetMemberSlots())
                    if (IsLocked(member.guid, dungeon))
                        return;
            lua_newtable(L);
            SetField(L, "id", dungeon->id);
            SetField(L, "map", dungeon->map);
            SetField(L, "low", dungeon->minlevel);
            SetField(L, "high", dungeon->maxlevel);
            SetField(L, "expansion", dungeon->expansion);
            Append(L);
        }

        // The core keeps its own list to itself, so a random dungeon is expanded here as it is there.
        void AppendChoice(lua_State* L, Player* player, LFGDungeonData const* chosen)
        {
            if (chosen->type != LFG_TYPE_RANDOM)
                return AppendDungeon(L, player, chosen, true);
            for (uint32 id = 0; id < sLFGDungeonStore.GetNumRows(); ++id)
                if (LFGDungeonData const* dungeon = sLFGMgr->GetLFGDungeon(id))
                    if (dungeon->group == chosen->group && dungeon->type != LFG_TYPE_RANDOM)
                        AppendDungeon(L, player, dungeon, true);
        }

        void SetDungeons(lua_State* L, Player* player, LFGDungeonData const* running)
        {
            LFGDungeonData const* named = running;
            lua_newtable(L);
            if (running)
                AppendDungeon(L, player, running, false);
            else
                for (uint32 id : sLFGMgr->GetSelectedDungeons(player->GetGUID()))
                    if (LFGDungeonData const* chosen = sLFGMgr->GetLFGDungeon(id))
                    {
                        named = named ? named : chosen;
                        AppendChoice(L, player, chosen);
                    }
            lua_setfield(L, -2, "dungeons");
            SetField(L, "name", named ? named->name.c_str() : "");
        }

        void AppendMember(lua_State* L, ObjectGuid guid, uint8 roles)
        {
            lua_newtable(L);
            SetField(L, "guid", guid.GetCounter());
            SetField(L, "roles", roles & AnyRoles);
            Append(L);
        }

        // RealmctlFinderStatus(player): nothing for one who is neither in the Finder nor in its group.
        int Status(lua_State* L)
        {
            Player* player = CheckPlayer(L, 1);
            Group* group = player->GetGroup();
            Group* matched = FinderGroup(player);
            LfgState const state = sLFGMgr->GetState(group ? group->GetGUID() : player->GetGUID());
            bool const waiting = state == LFG_STATE_QUEUED || state == LFG_STATE_PROPOSAL;
            if (!waiting && !matched)
                return 0;
            lua_newtable(L);
            SetField(L, "state", NameOf(state));
            if (matched)
                SetField(L, "group", matched->GetGUID().GetCounter());
            lua_newtable(L);
            if (!group)
                AppendMember(L, player->GetGUID(), sLFGMgr->GetRoles(player->GetGUID()));
            else
                for (Group::MemberSlot const& member : group->GetMemberSlots())
                    AppendMember(L, member.guid, waiting ? sLFGMgr->GetRoles(member.guid) : member.roles);
            lua_setfield(L, -2, "members");
            // A group that has finished its dungeon queues for a new one.
            bool const again = waiting && (!matched || !sLFGMgr->IsLfgGroup(matched->GetGUID()));
            SetDungeons(L, player, again ? nullptr : sLFGMgr->GetLFGDungeon(sLFGMgr->GetDungeon(matched->GetGUID())));
            return 1;
        }

        int Ignores(lua_State* L)
        {
            Player const* one = CheckPlayer(L, 1);
            lua_pushboolean(L, LFGMgr::HasIgnore(one->GetGUID(), CheckPlayer(L, 2)->GetGUID()));
            return 1;
        }

        void Unbind(Player* bot, LFGDungeonData const* dungeon)
        {
            if (dungeon && bot->GetMapId() != dungeon->map)
                sInstanceSaveMgr->PlayerUnbindInstance(bot->GetGUID(), dungeon->map, dungeon->difficulty, true, bot);
        }

        // RealmctlFinderJoin(bot, roles, dungeons): whether it is queued now.
        int Join(lua_State* L)
        {
            Player* bot = CheckBot(L, 1);
            uint8 const roles = CheckNumber(L, 2, AnyRoles);
            luaL_checktype(L, 3, LUA_TTABLE);
            uint32 ids[MostDungeons];
            int count = 0;
            for (; count < MostDungeons && (lua_rawgeti(L, 3, count + 1), !lua_isnil(L, -1)); lua_pop(L, 1))
                ids[count++] = CheckNumber(L, -1, 0xFFFFFF);
            if (!bot->GetGroup() && sLFGMgr->GetState(bot->GetGUID()) == LFG_STATE_NONE)
            {
                LfgDungeonSet dungeons(ids, ids + count);
                for (uint32 id : dungeons)
                    Unbind(bot, sLFGMgr->GetLFGDungeon(id));
                bot->RemoveAurasDueToSpell(LFG_SPELL_DUNGEON_DESERTER);
                joining = bot;
                sLFGMgr->InitializeLockedDungeons(bot);
                joining = nullptr;
                sLFGMgr->JoinLfg(bot, roles, dungeons, "");
            }
            lua_pushboolean(L, sLFGMgr->GetState(bot->GetGUID()) == LFG_STATE_QUEUED);
            return 1;
        }

        // RealmctlFinderSeat(bot, roles, member): puts it in that member's group, in mid-dungeon.
        int Seat(lua_State* L)
        {
            Player* bot = CheckBot(L, 1);
            uint8 const roles = CheckNumber(L, 2, AnyRoles);
            Group* group = FinderGroup(CheckPlayer(L, 3));
            bool const seated = group && !group->IsFull() && !bot->GetGroup()
                && sLFGMgr->GetState(group->GetGUID()) == LFG_STATE_DUNGEON;
            if (seated)
            {
                Unbind(bot, sLFGMgr->GetLFGDungeon(sLFGMgr->GetDungeon(group->GetGUID())));
                if (group->AddMember(bot))
                    group->SetLfgRoles(bot->GetGUID(), roles);
            }
            lua_pushboolean(L, seated && bot->GetGroup() == group);
            return 1;
        }

        // RealmctlFinderTeleport(bot, member): into its group's dungeon, beside a member who is there.
        int Teleport(lua_State* L)
        {
            Player* bot = CheckBot(L, 1);
            Player* member = CheckPlayer(L, 2);
            Group* group = FinderGroup(bot);
            if (group && member->GetGroup() == group && member->IsInWorld() && !bot->IsBeingTeleported()
                && member->GetMapId() == sLFGMgr->GetDungeonMapId(group->GetGUID()))
                sLFGMgr->TeleportPlayer(bot, false, member);
            return 0;
        }

        // RealmctlFinderLeave(bot): the queue, the group that the Finder made, and the dungeon.
        int Leave(lua_State* L)
        {
            Player* bot = CheckBot(L, 1);
            if (Group* group = FinderGroup(bot))
                group->RemoveMember(bot->GetGUID());
            if (bot->GetGroup())
                return 0;
            sLFGMgr->LeaveLfg(bot->GetGUID());
            sLFGMgr->LeaveAllLfgQueues(bot->GetGUID(), false);
            if (bot->IsInWorld() && !bot->IsBeingTeleported() && bot->GetMap()->IsDungeon())
                bot->TeleportToEntryPoint();
            return 0;
        }

        // A bot has earned no key, quest or achievement, and is given none: they are not asked of it.
        class Locks final : public GlobalScript
        {
        public:
            Locks() : GlobalScript("RealmctlFinderLocks", {GLOBALHOOK_ON_INITIALIZE_LOCKED_DUNGEONS}) { }

            void OnInitializeLockedDungeons(Player* player, uint8& /*level*/, uint32& lock, LFGDungeonData const* /*dungeon*/) override
            {
                bool const earned = lock == LFG_LOCKSTATUS_QUEST_NOT_COMPLETED || lock == LFG_LOCKSTATUS_MISSING_ITEM
                    || lock == LFG_LOCKSTATUS_MISSING_ACHIEVEMENT || lock == LFG_LOCKSTATUS_TOO_LOW_GEAR_SCORE;
                // Nor does one hold back its group, when that queues again.
                if (earned && (player == joining || (FinderGroup(player) && IsOwnerless(player))))
                    lock = 0;
            }
        };

        class Entry final : public PlayerScript
        {
        public:
            Entry() : PlayerScript("RealmctlFinderEntry", {PLAYERHOOK_NOT_AVOID_SATISFY}) { }

            bool OnPlayerNotAvoidSatisfy(Player* player, DungeonProgressionRequirements const* /*needs*/, uint32 /*map*/, bool /*report*/) override
            {
                return !(FinderGroup(player) && IsOwnerless(player));
            }
        };
    }

    void AddFinderCalls(lua_State* L)
    {
        AddGlobals(L, {
            {"RealmctlFinderStatus", Status},
            {"RealmctlFinderIgnores", Ignores},
            {"RealmctlFinderJoin", Join},
            {"RealmctlFinderSeat", Seat},
            {"RealmctlFinderTeleport", Teleport},
            {"RealmctlFinderLeave", Leave},
        });
    }

    void AddFinderScripts()
    {
        new Locks();
        new Entry();
    }
}
