"""What stops a step: guards, holds, stalls, and what the Lua script can't do."""
