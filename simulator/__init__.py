"""A stand-in worldserver, as unforgiving as the real one."""
