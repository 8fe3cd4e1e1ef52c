"""The Dungeon Finder and the battlegrounds, with their queues."""
