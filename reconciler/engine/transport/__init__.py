"""The way to the worldserver."""
