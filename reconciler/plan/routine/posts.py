"""The bots that can be directed, counted by where their own day has them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from reconciler.model.day import Slot
from reconciler.model.in_flight import Duty
from reconciler.model.inventory import Bot
from reconciler.model.world import Player


# Neither frozen nor a tuple, which take twice as long to make: a pass can make one for each bot.
@dataclass(slots=True)
class Post:
    """A bot that can be directed, and what it would do by itself."""

    key: str
    bot: Bot
    player: Player
    duty: Duty
    own: Slot


class Posts:
    def __init__(self, posts: Iterable[Post] = ()) -> None:
        self.by_key: dict[str, Post] = {}
        self.by_own_zone: Counter[int] = Counter()
        #: Those that the director has drawn somewhere.
        self.drawn: dict[str, Post] = {}
        for post in posts:
            self.add(post)

    def add(self, post: Post) -> None:
        self.by_key[post.key] = post
        self.by_own_zone[post.own.zone] += 1
        if post.duty.drawn_at:
            self.drawn[post.key] = post

    def discard(self, key: str) -> None:
        if post := self.by_key.pop(key, None):
            self.by_own_zone[post.own.zone] -= 1
            self.drawn.pop(key, None)
