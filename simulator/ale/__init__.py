"""mod-ale, the server's Lua engine: its state, hooks and timers, and the methods that it binds."""
