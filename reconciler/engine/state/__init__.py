"""What the engine knows: its copy of the store, and the live view of the world."""
