// Values that cross between Lua and the server, through the Lua state alone.
//
// A Lua error unwinds with longjmp, which runs no destructor. So every call reads all of its
// arguments, as plain values, before it makes anything that has one.

#ifndef REALMCTL_LUA_H
#define REALMCTL_LUA_H

#include "Define.h"

extern "C"
{
#include "lauxlib.h"
#include "lua.h"
}

#include <initializer_list>

class Player;

namespace Realmctl
{
    using Calls = std::initializer_list<luaL_Reg>;

    // Adds the calls that the table on top of the stack lacks.
    void AddMissing(lua_State* L, Calls calls);
    void AddGlobals(lua_State* L, Calls calls);
    void AddPlayerMethods(lua_State* L, Calls calls);
    void DefineClass(lua_State* L, char const* key, char const* name, Calls calls);
    bool HasGlobal(lua_State* L, char const* name);

    uint32 CheckNumber(lua_State* L, int index, uint32 most);
    uint32 OptionalNumber(lua_State* L, int index, uint32 most, uint32 otherwise);
    bool OptionalFlag(lua_State* L, int index, bool otherwise);

    // Takes a low guid, a full guid or a Player.
    uint32 CheckCharacter(lua_State* L, int index);
    Player* FindPlayer(uint32 character);
    Player* CheckPlayer(lua_State* L, int index);
    // A bot of Playerbots' random bot manager, as ours are, and not a player's alt.
    bool IsOwnerless(Player const* player);
    Player* CheckBot(lua_State* L, int index);
    // Pushes nil for no player, and for one that is between maps.
    void PushPlayer(lua_State* L, Player const* player);

    // These two fill the table on top of the stack. `Append` fills the one under the top value.
    void SetField(lua_State* L, char const* name, uint32 value);
    void SetField(lua_State* L, char const* name, char const* value);
    void Append(lua_State* L);

    template <typename Handle>
    void PushHandle(lua_State* L, char const* key, Handle handle)
    {
        *static_cast<Handle*>(lua_newuserdata(L, sizeof(Handle))) = handle;
        luaL_getmetatable(L, key);
        lua_setmetatable(L, -2);
    }

    void AddBotCalls(lua_State* L);
    void AddBattlegroundCalls(lua_State* L);
    void AddFinderCalls(lua_State* L);
    void AddFinderScripts();
    void AddLoginCalls(lua_State* L);
    void AddLoginScripts();
    void AddSleepCalls(lua_State* L);
    void AddSleepScripts();
    void WakeAll();
    void AddHttpCalls(lua_State* L);
    void FinishHttp();
}

#endif
