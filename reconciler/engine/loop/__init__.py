"""The turn: track what was sent, plan, and release the next steps at pace."""
