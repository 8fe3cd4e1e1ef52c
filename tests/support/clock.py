"""A clock that moves only when a test says so."""


class Clock:
    """Call it for Unix seconds. It starts on Monday 4 January 2027, at noon UTC."""

    def __init__(self, start=1_799_064_000.0):
        self.time = start

    def __call__(self):
        return self.time

    def advance(self, seconds):
        self.time += seconds
