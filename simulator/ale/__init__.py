"""The methods that mod-ale and mod-realmctl give to Lua."""
