#include "RealmctlLua.h"

#include "ObjectAccessor.h"
#include "Player.h"

#include <cstring>
#include <limits>

namespace Realmctl
{
    namespace
    {
        constexpr uint32 AnyGuid = std::numeric_limits<uint32>::max();

        int ClassName(lua_State* L)
        {
            lua_pushvalue(L, lua_upvalueindex(1));
            return 1;
        }

        void CallMethod(lua_State* L, int index, char const* name)
        {
            lua_getfield(L, index, name);
            lua_pushvalue(L, index);
            lua_call(L, 1, 1);
        }

        bool IsA(lua_State* L, int index, char const* name)
        {
            CallMethod(L, index, "GetObjectType");
            bool const matches = lua_isstring(L, -1) && std::strcmp(lua_tostring(L, -1), name) == 0;
            lua_pop(L, 1);
            return matches;
        }
    }

    void AddMissing(lua_State* L, Calls calls)
    {
        for (luaL_Reg const& call : calls)
        {
            lua_getfield(L, -1, call.name);
            bool const missing = lua_isnil(L, -1);
            lua_pop(L, 1);
            if (missing)
            {
                lua_pushcfunction(L, call.func);
                lua_setfield(L, -2, call.name);
            }
        }
    }

    void AddGlobals(lua_State* L, Calls calls)
    {
        for (luaL_Reg const& call : calls)
            lua_register(L, call.name, call.func);
    }

    void AddPlayerMethods(lua_State* L, Calls calls)
    {
        lua_getglobal(L, "Player");
        if (!lua_istable(L, -1))
            luaL_error(L, "this mod-ale has no table Player");
        AddMissing(L, calls);
        lua_pop(L, 1);
    }

    void DefineClass(lua_State* L, char const* key, char const* name, Calls calls)
    {
        luaL_newmetatable(L, key);
        lua_newtable(L);
        AddMissing(L, calls);
        lua_pushstring(L, name);
        lua_pushcclosure(L, ClassName, 1);
        lua_setfield(L, -2, "GetObjectType");
        lua_setfield(L, -2, "__index");
        lua_pop(L, 1);
    }

    bool HasGlobal(lua_State* L, char const* name)
    {
        lua_getglobal(L, name);
        bool const found = !lua_isnil(L, -1);
        lua_pop(L, 1);
        return found;
    }

    uint32 CheckNumber(lua_State* L, int index, uint32 most)
    {
        lua_Number const value = luaL_checknumber(L, index);
        luaL_argcheck(L, value >= 0 && value <= most, index, "out of range");
        return static_cast<uint32>(value);
    }

    uint32 OptionalNumber(lua_State* L, int index, uint32 most, uint32 otherwise)
    {
        return lua_isnoneornil(L, index) ? otherwise : CheckNumber(L, index, most);
    }

    bool OptionalFlag(lua_State* L, int index, bool otherwise)
    {
        return lua_isnoneornil(L, index) ? otherwise : lua_toboolean(L, index) != 0;
    }

    uint32 CheckCharacter(lua_State* L, int index)
    {
        if (lua_type(L, index) != LUA_TUSERDATA)
            return CheckNumber(L, index, AnyGuid);
        if (IsA(L, index, "Player"))
            CallMethod(L, index, "GetGUIDLow");
        else
        {
            lua_getglobal(L, "GetGUIDLow");
            lua_pushvalue(L, index);
            lua_call(L, 1, 1);
        }
        uint32 const character = CheckNumber(L, -1, AnyGuid);
        lua_pop(L, 1);
        return character;
    }

    Player* FindPlayer(uint32 character)
    {
        return ObjectAccessor::FindConnectedPlayer(ObjectGuid::Create<HighGuid::Player>(character));
    }

    Player* CheckPlayer(lua_State* L, int index)
    {
        Player* player = FindPlayer(CheckCharacter(L, index));
        luaL_argcheck(L, player, index, "no such player is online");
        return player;
    }

    Player* CheckBot(lua_State* L, int index)
    {
        Player* player = CheckPlayer(L, index);
        luaL_argcheck(L, IsOwnerless(player), index, "a human plays or controls that character");
        return player;
    }

    void SetField(lua_State* L, char const* name, uint32 value)
    {
        lua_pushinteger(L, value);
        lua_setfield(L, -2, name);
    }

    void SetField(lua_State* L, char const* name, char const* value)
    {
        lua_pushstring(L, value);
        lua_setfield(L, -2, name);
    }

    void Append(lua_State* L)
    {
#if LUA_VERSION_NUM == 501
        lua_rawseti(L, -2, lua_objlen(L, -2) + 1);
#else
        lua_rawseti(L, -2, lua_rawlen(L, -2) + 1);
#endif
    }

    void PushPlayer(lua_State* L, Player const* player)
    {
        if (!player)
            return lua_pushnil(L);
        lua_getglobal(L, "GetPlayerByGUID");
        lua_getglobal(L, "GetPlayerGUID");
        lua_pushnumber(L, player->GetGUID().GetCounter());
        lua_call(L, 1, 1);
        lua_call(L, 1, 1);
    }
}
