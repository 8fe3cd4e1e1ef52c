"""Runs every check in turn. One that fails stops only those that depend on it."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from difflib import get_close_matches
from pathlib import Path

from realmctl.doctor import lua_bridge, playerbots, server_files, services
from realmctl.doctor.databases import check_databases
from realmctl.doctor.era import check_era
from realmctl.doctor.findings import Finding, failed, failure, ok, skipped, warning
from realmctl.realm import open_realm
from realmctl.settings import Settings
from reconciler.database import Database, DatabaseError
from reconciler.engine.state.observe import ActualState
from reconciler.game.candidates import account_names
from reconciler.game.playerbots import read_manager
from reconciler.game.spawns import read_camps
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Json
from reconciler.model.names import canonical
from reconciler.model.problems import InvalidRealm
from reconciler.model.realm import Provider, Realm
from reconciler.plan.population.adoption import GameAccount
from reconciler.residents.ollama import DEFAULT_MODEL
from reconciler.source import load
from reconciler.store import schema
from reconciler.store.tables import SCHEMA_VERSION


def examine(
    load_settings: Callable[[], Settings],
    path: Path,
    wait_s: float,
    progress: Callable[[str], None],
) -> Iterator[Finding]:
    realm = None
    try:
        realm = load(path).realm
        yield ok("realm.valid", f"{path} is valid")
    except InvalidRealm as error:
        yield failure("realm.invalid", str(error), "correct it; `realmctl validate` checks again")
    except RealmctlError as error:
        yield failed("realm.invalid", error)
    try:
        settings = load_settings()
    except RealmctlError as error:
        yield failed("settings.invalid", error)
    else:
        yield from _Examination(settings, realm, wait_s, progress).run()


class _Examination:
    def __init__(
        self,
        settings: Settings,
        realm: Realm | None,
        wait_s: float,
        progress: Callable[[str], None],
    ) -> None:
        self._settings = settings
        self._realm = realm
        self._wait_s = wait_s
        self._progress = progress
        self._may_listen = False
        self._readable: set[str] = set()
        self._actual: ActualState | None = None

    def run(self) -> Iterator[Finding]:
        checks: dict[str, Callable[[], Iterable[Finding]]] = {
            "settings": self._tokens,
            "database": self._databases,
            "store": self._store,
            "spawns": self._spawns,
            "protected": self._protected,
            "playerbots": self._playerbots,
            "era": self._era,
            "soap": lambda: [services.check_soap(self._settings)],
            "ollama": self._ollama,
            "openai": self._openai,
            # Last, since it may wait.
            "bridge": self._bridge,
        }
        for area, check in checks.items():
            try:
                yield from check()
            except RealmctlError as error:
                yield failed(f"{area}.error", error)

    def _tokens(self) -> Iterator[Finding]:
        settings = self._settings
        if not (settings.bridge_token or settings.operator_token):
            yield warning(
                "settings.no_tokens",
                "no tokens are set: enough for `diff` and `status`, not for `apply` or `serve`",
                "`realmctl init` writes ALE_BRIDGE_TOKEN and ALE_OPERATOR_TOKEN",
            )
            return
        settings.require_service()
        self._may_listen = True
        yield ok("settings.valid", "the tokens and the listen address are fit for use")

    def _databases(self) -> list[Finding]:
        findings, self._readable = check_databases(self._settings)
        return findings

    def _store(self) -> Iterator[Finding]:
        if not self._readable >= {"auth", "characters", "store"}:
            yield skipped("store.unread", "it and the protected names wait for the databases")
            return
        with open_realm(self._settings) as realm:
            version = schema.stored_version(realm.store.database)
            if version not in (None, SCHEMA_VERSION):
                message = f"the store has schema {version}, and {SCHEMA_VERSION} is current"
                yield failure("store.old", message, "run `realmctl db migrate`")
                return
            self._actual = realm.look()
        if self._actual.mode == "simulation":
            yield ok("realm.simulation", "SIMULATION: this is not a real realm")
        if version is None:
            yield ok("store.absent", "no tables yet; the first command that writes makes them")
        else:
            yield ok("store.current", f"schema {version}, {len(self._actual.inventory.bots)} bots")

    def _spawns(self) -> Iterator[Finding]:
        url = self._settings.world_db
        # The simulator has no creatures.
        if not (url and "world" in self._readable and self._actual and self._actual.mode == "live"):
            return
        try:
            with closing(Database(url, "REALMCTL_WORLD_DB")) as world:
                camps = read_camps(world)
        except DatabaseError as error:
            message = f"bots hunt at the catalog's places, not at the realm's own: {error.message}"
            yield warning("spawns.unread", message, error.hint)
        else:
            places = sum(map(len, camps.values()))
            yield ok("spawns.read", f"places to hunt: {places}; zones with any: {len(camps)}")

    def _protected(self) -> Iterator[Finding]:
        realm, server = self._realm, self._settings.server
        if self._actual is None:
            return
        places = dict.fromkeys(realm.protected if realm else (), "the realm's `protected`")
        if server:
            key = "AzerothAI.ProtectedCharacter"
            for name in re.findall(r"[^\W\d_]+", server.config.text(key)):
                places[canonical(name)] = server.config.origin(key)
        known = {row.name for row in self._actual.observed.roster.characters.values()}
        known.update(realm.identities if realm else ())
        for name in sorted(places.keys() - known):
            close = get_close_matches(name, known, n=1)
            yield warning(
                "protected.unknown",
                f"{name} is protected, but no character has that name",
                f"correct it in {places[name]}" + (f"; did you mean {close[0]}?" if close else ""),
            )
        if places and places.keys() <= known:
            yield ok("protected.known", "every protected name is a character's")

    def _playerbots(self) -> Iterator[Finding]:
        settings, server = self._settings, self._settings.server
        bots = self._actual.inventory.bots.values() if self._actual else ()
        adopted = [bot for bot in bots if bot.adopted]
        if server:
            yield from playerbots.check_settings(server, self._realm, bool(adopted))
        elif adopted:
            yield from playerbots.check_queues(self._realm)
        if not (adopted and settings.playerbots_db and "playerbots" in self._readable):
            return
        with (
            open_realm(settings) as realm,
            closing(Database(settings.playerbots_db, "REALMCTL_PLAYERBOTS_DB")) as database,
        ):
            manager = read_manager(database, server.config if server else None)
            names = account_names(realm.game.auth)
        pairs = [(bot, GameAccount(bot.account, names.get(bot.account, ""))) for bot in adopted]
        yield from playerbots.check_adopted(manager, pairs, server)

    def _ollama(self) -> Iterator[Finding]:
        if self._realm and self._realm.residents.provider is Provider.OLLAMA:
            model = self._realm.residents.model or DEFAULT_MODEL
            yield services.check_ollama(self._settings.llm_url, model, self._settings.llm_api_key)

    def _openai(self) -> Iterator[Finding]:
        if self._realm and self._realm.residents.provider is Provider.OPENAI:
            url, key = self._settings.llm_url, self._settings.llm_api_key
            yield services.check_openai(url, self._realm.residents.model, key)

    def _era(self) -> Iterator[Finding]:
        if self._realm and self._settings.server:
            yield from check_era(self._settings.server, self._realm, time.time())

    def _bridge(self) -> Iterator[Finding]:
        from_files = [*server_files.check_server(self._settings)]
        guesses = [each for each in from_files if each.code in server_files.DISPROVED_BY_A_CALL]
        yield from (each for each in from_files if each not in guesses)
        live = [*self._live_bridge()]
        if all(each.code != lua_bridge.CONNECTED for each in live):
            yield from guesses
        yield from live

    def _live_bridge(self) -> Iterable[Finding]:
        if status := self._actual and self._actual.status:
            return lua_bridge.through_controller(self._settings, status, self._status, self._wait_s)
        if self._may_listen:
            return lua_bridge.by_listening(self._settings, self._wait_s, self._progress)
        return [skipped("bridge.no_tokens", "it can't be listened for without usable tokens")]

    def _status(self) -> Json | None:
        with open_realm(self._settings) as realm:
            return realm.store.running_status(time.time())
