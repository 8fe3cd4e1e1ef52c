// The queues for battlegrounds. Playerbots would pick the queue itself, two minutes after a login.

#include "RealmctlLua.h"

#include "Battleground.h"
#include "BattlegroundMgr.h"
#include "BattlegroundQueue.h"
#include "DBCStores.h"
#include "Player.h"
#include "WorldPacket.h"
#include "WorldSession.h"

#include <algorithm>

namespace Realmctl
{
    namespace
    {
        constexpr uint32 DeserterSpell = 26013;

        // Its place in the queue of that slot. Arenas are left out.
        GroupQueueInfo* PlaceOf(Player const* player, uint32 slot)
        {
            BattlegroundQueueTypeId const queue = player->GetBattlegroundQueueTypeId(slot);
            if (queue == BATTLEGROUND_QUEUE_NONE)
                return nullptr;
            auto const& queued = sBattlegroundMgr->GetBattlegroundQueue(queue).m_QueuedPlayers;
            auto const place = queued.find(player->GetGUID());
            return place == queued.end() || place->second->ArenaType ? nullptr : place->second;
        }

        // The one that it is invited to, or else the first.
        GroupQueueInfo* FirstPlace(Player const* player)
        {
            GroupQueueInfo* first = nullptr;
            for (uint32 slot = 0; slot < PLAYER_MAX_BATTLEGROUND_QUEUES; ++slot)
                if (GroupQueueInfo* place = PlaceOf(player, slot); place && (!first || place->IsInvitedToBGInstanceGUID))
                    first = place;
            return first;
        }

        void UpdateQueue(BattlegroundTypeId type, uint8 bracket)
        {
            sBattlegroundMgr->ScheduleQueueUpdate(0, 0, BattlegroundMgr::BGQueueTypeId(type, 0), type, BattlegroundBracketId(bracket));
        }

        void SetBattle(lua_State* L, Battleground const* battle)
        {
            lua_newtable(L);
            SetField(L, "id", battle->GetInstanceID());
            SetField(L, "size", battle->GetMaxPlayersPerTeam());
            SetField(L, "alliance", battle->GetInvitedCount(TEAM_ALLIANCE));
            SetField(L, "horde", battle->GetInvitedCount(TEAM_HORDE));
            lua_setfield(L, -2, "battle");
        }

        // RealmctlBattlegroundStatus(player): nothing for one who is neither in one nor in its queue.
        int Status(lua_State* L)
        {
            Player* player = CheckPlayer(L, 1);
            Battleground* battle = player->GetBattleground();
            GroupQueueInfo const* place = battle ? nullptr : FirstPlace(player);
            if (battle ? battle->isArena() : !place)
                return 0;
            BattlegroundTypeId const type = place ? place->BgTypeId : battle->GetBgTypeID();
            Battleground const* kind = sBattlegroundMgr->GetBattlegroundTemplate(type);
            auto const bracketId = BattlegroundBracketId(place ? place->BracketId : battle->GetBracketId());
            PvPDifficultyEntry const* bracket = kind ? GetBattlegroundBracketById(kind->GetMapId(), bracketId) : nullptr;
            if (!bracket)
                return 0;
            if (place)
                battle = sBattlegroundMgr->GetBattleground(place->IsInvitedToBGInstanceGUID, type);
            lua_newtable(L);
            bool const over = battle && battle->GetStatus() == STATUS_WAIT_LEAVE;
            SetField(L, "state", over ? "over" : !place ? "inside" : battle ? "invited" : "queued");
            SetField(L, "type", type);
            SetField(L, "low", std::max<uint32>(bracket->minLevel, kind->GetMinLevel()));
            SetField(L, "high", std::min<uint32>(bracket->maxLevel, kind->GetMaxLevel()));
            SetField(L, "size", kind->GetMaxPlayersPerTeam());
            SetField(L, "side", place ? place->teamId : player->GetBgTeamId());
            if (battle)
                SetBattle(L, battle);
            lua_newtable(L);
            if (place)
                for (ObjectGuid const& member : place->Players)
                {
                    lua_pushinteger(L, member.GetCounter());
                    Append(L);
                }
            lua_setfield(L, -2, "party");
            return 1;
        }

        // RealmctlBattlegroundJoin(bot, type): asks as a game client does. It is queued in the next tick.
        int Join(lua_State* L)
        {
            Player* bot = CheckBot(L, 1);
            uint32 const type = CheckNumber(L, 2, 0xFF);
            bot->RemoveAurasDueToSpell(DeserterSpell);
            auto* packet = new WorldPacket(CMSG_BATTLEMASTER_JOIN, 17);
            *packet << bot->GetGUID() << type << uint32(0) << uint8(0);
            bot->GetSession()->QueuePacket(packet);
            return 0;
        }

        // RealmctlBattlegroundOpen(player): lets its group meet players who queued alone. A group as
        // large as a side's minimum would wait half an hour for another such group.
        int Open(lua_State* L)
        {
            GroupQueueInfo* place = FirstPlace(CheckPlayer(L, 1));
            if (!place || place->IsInvitedToBGInstanceGUID || place->GroupType > BG_QUEUE_PREMADE_HORDE)
                return 0;
            BattlegroundQueue& queue = sBattlegroundMgr->GetBattlegroundQueue(BattlegroundMgr::BGQueueTypeId(place->BgTypeId, 0));
            auto& lines = queue.m_QueuedGroups[place->BracketId];
            lines[place->GroupType].remove(place);
            place->GroupType += BG_QUEUE_NORMAL_ALLIANCE;
            lines[place->GroupType].push_front(place);
            UpdateQueue(place->BgTypeId, place->BracketId);
            return 0;
        }

        // RealmctlBattlegroundLeave(bot): the battle, and the queues that it joined alone.
        int Leave(lua_State* L)
        {
            Player* bot = CheckBot(L, 1);
            for (uint32 slot = 0; slot < PLAYER_MAX_BATTLEGROUND_QUEUES; ++slot)
            {
                GroupQueueInfo const* place = PlaceOf(bot, slot);
                if (!place || place->Players.size() > 1)
                    continue;
                BattlegroundQueueTypeId const queue = bot->GetBattlegroundQueueTypeId(slot);
                UpdateQueue(place->BgTypeId, place->BracketId);
                // It may have held the last place of a battle, which is then no longer offered to the queue.
                Battleground* battle = sBattlegroundMgr->GetBattleground(place->IsInvitedToBGInstanceGUID, place->BgTypeId);
                if (battle && battle->GetStatus() < STATUS_WAIT_LEAVE)
                    battle->AddToBGFreeSlotQueue();
                sBattlegroundMgr->GetBattlegroundQueue(queue).RemovePlayer(bot->GetGUID(), true);
                bot->RemoveBattlegroundQueueId(queue);
            }
            Battleground* battle = bot->GetBattleground();
            if (battle && !battle->isArena() && bot->IsInWorld() && !bot->IsBeingTeleported())
                bot->LeaveBattleground(battle);
            return 0;
        }
    }

    void AddBattlegroundCalls(lua_State* L)
    {
        AddGlobals(L, {
            {"RealmctlBattlegroundStatus", Status},
            {"RealmctlBattlegroundJoin", Join},
            {"RealmctlBattlegroundOpen", Open},
            {"RealmctlBattlegroundLeave", Leave},
        });
    }
}
