"""One module for each operation: its message, how its outcome is judged, and its effects."""
