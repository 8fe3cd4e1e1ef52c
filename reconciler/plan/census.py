"""Sorts the inventory by what the game shows of each bot. Only `owned` ones are ever acted on."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Set
from functools import cached_property

from reconciler.model.inventory import Bot
from reconciler.model.realm import PoolId
from reconciler.model.teams import AnyPool
from reconciler.model.world import BOT, Character, Observed, Player


def is_in_the_world(bot: Bot, players: Mapping[int, Player]) -> bool:
    """By the live view alone, and as a bot."""
    player = players.get(bot.guid or 0)
    same = player and (player.account, player.name) == (bot.account, bot.name)
    return bool(player and same and player.flags & BOT)


class Census:
    def __init__(self, bots: Iterable[Bot], observed: Observed, erasing: Container[str]) -> None:
        self.roster = observed.roster
        self.live = observed.live
        self.owned: dict[str, Bot] = {}
        #: Their rows have not been seen yet.
        self.reserved: dict[str, Bot] = {}
        #: Their rows are no more; the guid may be someone else's by now.
        self.gone: dict[str, Bot] = {}
        #: Renamed, moved to another account or soft-deleted, by someone else.
        self.altered: dict[str, Bot] = {}
        #: The owned ones that are in the world, a human at the keyboard or not. In no set order.
        self.online: dict[str, Player] = {}
        self.pools: dict[AnyPool | None, list[Bot]] = defaultdict(list)
        self.pools.update((pool, []) for pool in (None, *PoolId))
        self.online_in = defaultdict(int, dict.fromkeys(self.pools, 0))

        unseen = self._sort(bots, erasing)
        self._unbound = {bot.key for bot in unseen}
        if unseen:
            self.reserved = {bot.key: bot for bot in self._sort(self._with_rows(unseen), ())}

    @cached_property
    def holders(self) -> dict[str, Character]:
        """By name in lower case."""
        return {row.name.lower(): row for row in self.roster.characters.values()}

    @cached_property
    def guids(self) -> Set[int | None]:
        return {bot.guid for bot in self.owned.values()}

    @cached_property
    def cherished(self) -> Set[int]:
        """Whoever shares a guild with a character that isn't ours, or is its friend."""
        rows, ours = self.roster.characters.values(), self.guids
        guilds = {row.guild for row in rows if row.guild and row.guid not in ours}
        friends = {friend for guid, friend in self.roster.friendships if guid not in ours}
        return friends | {row.guid for row in rows if row.guild in guilds}

    @cached_property
    def online_by_zone(self) -> Counter[int]:
        return Counter(player.zone for player in self.online.values())

    @property
    def humans(self) -> list[Player]:
        return self.live.humans

    @property
    def ghosts(self) -> list[Bot]:
        """Erased while they were in the world, where the server leaves a bot that has no row."""
        return sorted(bot for bot in self.gone.values() if is_in_the_world(bot, self.live.players))

    def known(self, key: str) -> Bot | None:
        """Whatever its row shows."""
        kinds = (self.owned, self.altered, self.reserved, self.gone)
        return next((kind[key] for kind in kinds if key in kind), None)

    def row(self, bot: Bot) -> Character:
        return self.roster.characters[bot.guid or 0]

    def keys_of(self, guids: Iterable[int]) -> list[str]:
        """Of those among them that are owned."""
        return [key for guid in guids if (key := self._keys.get(guid))]

    def in_order(self, keys: Iterable[str]) -> list[str]:
        """Owned ones, as the inventory has them."""
        return sorted(keys, key=lambda key: self._places[key])

    def follow(
        self,
        observed: Observed,
        bots: Mapping[str, Bot | None],
        rows: Collection[int],
        players: Collection[int],
    ) -> bool:
        """Takes in changes to those records, rows and players.

        False if they could move a bot to another kind or pool. This census is then of no more use.
        """
        before, self.roster, self.live = self.roster.characters, observed.roster, observed.live
        after = self.roster.characters
        if not all(self._follow_row(before.get(guid), after.get(guid)) for guid in rows):
            return False
        if not all(self._follow_bot(self.owned.get(key), bot) for key, bot in bots.items()):
            return False
        for key in self.keys_of(players):
            self._follow_player(self.owned[key])
        return True

    @cached_property
    def _keys(self) -> Mapping[int | None, str]:
        return {bot.guid: key for key, bot in self.owned.items()}

    @cached_property
    def _places(self) -> Mapping[str, int]:
        return {key: place for place, key in enumerate(self.owned)}

    def _follow_row(self, old: Character | None, new: Character | None) -> bool:
        """Only as far as the server's saves change it."""
        if not (old and new) or new != old._replace(
            level=new.level, zone=new.zone, online=new.online
        ):
            return False
        if "holders" in vars(self) and self.holders[old.name.lower()].guid == old.guid:
            self.holders[old.name.lower()] = new
        return True

    def _follow_bot(self, old: Bot | None, new: Bot | None) -> bool:
        if not (old and new and new.pool == old.pool and new.serves_in(self.row(old))):
            return False
        # The inventory has caught up with a row that was found here, and lists it elsewhere.
        if old.key in self._unbound:
            return False
        pool, places = self.pools[old.pool], self._places
        pool[bisect_left(pool, places[old.key], key=lambda bot: places[bot.key])] = new
        self.owned[old.key] = new
        return True

    def _follow_player(self, bot: Bot) -> None:
        old, new = self.online.pop(bot.key, None), self.live.players.get(bot.guid or 0)
        if new:
            self.online[bot.key] = new
        self.online_in[bot.pool] += bool(new) - bool(old)
        if "online_by_zone" in vars(self):
            self.online_by_zone.subtract([old.zone] if old else [])
            self.online_by_zone.update([new.zone] if new else [])

    def _sort(self, bots: Iterable[Bot], erasing: Container[str]) -> list[Bot]:
        """Gives back those that have no guid."""
        rows, players = self.roster.characters, self.live.players
        owned, pools, online = self.owned, self.pools, self.online
        unseen = []
        for bot in bots:
            key, guid = bot.key, bot.guid
            if guid is None:
                unseen.append(bot)
            elif (row := rows.get(guid)) and bot.serves_in(row):
                owned[key] = bot
                pools[bot.pool].append(bot)
                if player := players.get(guid):
                    online[key] = player
                    self.online_in[bot.pool] += 1
            elif row and (
                row.created == bot.created or (row.account, row.name) == (bot.account, bot.name)
            ):
                self.altered[key] = bot
            elif key not in erasing:
                self.gone[key] = bot
        return unseen

    def _with_rows(self, unseen: list[Bot]) -> Iterator[Bot]:
        """A row may have appeared since the last controller looked."""
        accounts = {bot.account for bot in unseen}
        rows = [row for row in self.roster.characters.values() if row.account in accounts]
        found = {(row.account, row.created): row for row in sorted(rows, reverse=True)}
        for bot in unseen:
            row = found.get((bot.account, bot.created))
            yield bot.bound_to(row) if row else bot
