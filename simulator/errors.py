"""What can go wrong in a simulation."""


class ServerDown(Exception):
    """The worldserver is not running, or something happened that hangs or aborts a real one."""


class SceneError(Exception):
    """A scene cannot be staged as asked: an unknown name, say, or someone who is offline."""


class LuaError(Exception):
    """An error in Lua. Raised by an ALE method, it reaches the calling script as a Lua error."""
