"""Every decision, as pure functions: no I/O, no clock, no randomness but the realm's seed."""
