"""mod-ale's Lua engine: its state, hooks and timers. It knows nothing of the game."""
