"""What realmctl says of how the worldserver was built, wherever it says it."""

MODULE = "mod-realmctl"

ADD_MODULE = (
    f"rebuild the worldserver with {MODULE}, which `realmctl module install PATH` copies into its "
    "source tree"
)
GET_BOT_CALLS = (
    f"{ADD_MODULE}, beside mod-playerbots. A mod-ale of August 2026 or later has the bot calls "
    f"too, but realmctl is tested with {MODULE}"
)
HTTP_CRASH = "mod-ale's HttpRequest can crash the worldserver at the script's first request"
HTTP_CURES = (
    f"{ADD_MODULE}. Or delete the line `#define CPPHTTPLIB_OPENSSL_SUPPORT` from mod-ale's "
    "src/LuaEngine/HttpManager.cpp, and rebuild; https is then unavailable to ALE"
)
WITHOUT_MODULE = (
    "requests go through mod-ale's HttpRequest, which crashes some builds; only mod-ale can give "
    "the bot calls, which realmctl is not tested with; our bots fill no queue and refuse to "
    "trade; `loader.idle_alone` has no effect; and a bot can take a Realm First achievement"
)
UPGRADE_SCRIPT = "run `realmctl bridge install`, and then `realmctl ale reload`"
