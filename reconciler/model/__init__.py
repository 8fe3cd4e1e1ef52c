"""Values shared by every layer: the realm file, characters, actions, the game's catalog."""
