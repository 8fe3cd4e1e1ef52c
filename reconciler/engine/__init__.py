"""The loop: observe, plan, journal, pace, send, confirm."""
