"""What named characters think and say. Sees no token and no operator lane."""
