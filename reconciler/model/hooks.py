"""A further ALE subscription, as both the realm file and the live view have it."""

#: Its family, such as `player`, and the event's number.
Hook = tuple[str, int]
