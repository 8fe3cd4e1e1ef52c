"""Carries out restores. Each turn takes the next step from the store and the game's rows alone,
so after a crash the next controller simply goes on."""

import secrets
from functools import cached_property

from reconciler.database import DatabaseError
from reconciler.engine.loop.courier import Courier
from reconciler.engine.loop.session import Session
from reconciler.engine.state.homecoming import place_for, rank_for
from reconciler.game import ties
from reconciler.game.accounts import CHARACTERS_PER_ACCOUNT, account_name
from reconciler.game.dump import creation_date
from reconciler.game.whole_dump import dump_parts
from reconciler.model.backup import Backup, Loss
from reconciler.model.errors import RealmctlError
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json, State
from reconciler.model.restoration import Restoration, Stage
from reconciler.model.world import Character
from reconciler.plan.claims import HUMAN_CLAIMS, claim_on
from reconciler.store import backups, state

KIND = "restore"

_LOAD = "load its dump"
_REJOIN = "put it back in its guild"
_TRIES = 3
_MOST_LOST_LOADS = 2
_ROW_WITHIN_S = 30
_NO_ROW = (
    "the worldserver may have queued it, and no character has appeared; its log may say why. Only "
    "after it restarts is a second try safe"
)


def keep(session: Session, key: str, job: Restoration | None) -> None:
    """Saves it with the next commit, which is before anything that it sends."""
    ledger = session.ledger
    others = {k: each for k, each in ledger.inventory.restoring.items() if k != key}
    ledger.revise(restoring=others | {key: job} if job else others)
    ledger.set_state(state.RESTORE + key, job and job._asdict())
    session.outdated = True


class Restorer:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._runs: dict[str, _Run] = {}

    def turn(self) -> None:
        session = self._session
        jobs = session.ledger.inventory.restoring.values()
        self._runs = {job.id: self._runs.get(job.id) or _Run(session, job) for job in jobs}
        for run in self._runs.values() if session.seeing else ():
            run.turn()


class _Run:
    def __init__(self, session: Session, job: Restoration) -> None:
        self._session, self._job = session, job
        self._courier = Courier(session, KIND, job.actor, job.name)
        self._uploaded = 0
        self._loaded_at = session.now
        self._sent_load: str | None = None
        self._parts: tuple[int, list[str]] | None = None

    def turn(self) -> None:
        if self._courier.waiting or self._job.key in self._session.busy:
            return
        steps = {
            Stage.CLEAR: self._clear,
            Stage.RESERVE: self._reserve,
            Stage.LOAD: self._load,
            Stage.REJOIN: self._rejoin,
            Stage.DISCARD: self._discard,
        }
        try:
            steps[Stage(self._job.stage)]()
        except DatabaseError:
            raise
        except RealmctlError as error:
            self._give_up(error)

    @property
    def _bot(self) -> Bot:
        return self._session.ledger.bots[self._job.key]

    @cached_property
    def _contents(self) -> backups.Contents:
        with self._session.ledger.lock.transaction() as db:
            return backups.contents(db, self._job.backup)

    def _revise(self, **fields: object) -> None:
        job = self._job._replace(**fields)  # type: ignore[arg-type]
        if job != self._job:
            self._job = job
            keep(self._session, job.key, job)

    def _row(self) -> Character | None:
        """Fresh, and shown to the plan too."""
        session, bot = self._session, self._bot
        guid = bot.guid or 0
        session.characters.pop(guid, None)
        session.characters.update(session.game.by_guid([guid]))
        return row if bot.is_in(row := session.characters.get(guid)) else None

    def _clear(self) -> None:
        courier, bot, row = self._courier, self._bot, self._row()
        if row is None:
            self._revise(stage=Stage.RESERVE, problem=None)
        elif player := self._session.live.players.get(row.guid):
            if claim_on(player) in HUMAN_CLAIMS:
                raise RealmctlError(f"{bot.name} is with a human now", "try again once it is free")
            courier.log_out(bot, spare_grouped=True)
        elif (refusal := courier.refusal) and refusal["code"] == "forbidden":
            raise RealmctlError(refusal["error"], "take it out of `protected` for the restore")
        elif not row.online:
            self._note_latest(courier.erase(bot, Loss.REPLACED))

    def _note_latest(self, made: Backup | None) -> None:
        """The friends and memories that it has made since its backup are not taken from it."""
        if made:
            with self._session.ledger.lock.transaction() as db:
                lineage = {each.id: each.created for each in backups.listed(db, made.name)}
            if lineage.get(self._job.backup) == made.created:
                self._revise(latest=made.id)

    def _reserve(self) -> None:
        session, job, contents = self._session, self._job, self._contents
        game, ledger, saved = session.game, session.ledger, contents.bot
        account = place_for(game, ledger.inventory, contents)
        if account is None:
            account = session.reservations.reserve(saved.faction, session.now).account
        others = (ledger.bots[key] for key in ledger.keys_on[account] if key != job.key)
        taken = {row.created for row in game.on_accounts([account])}
        taken.update(bot.created for bot in others)
        created = creation_date(game.characters, saved.created, taken).unix
        if job.latest:
            with ledger.lock.transaction() as db:
                backups.recall(db, job.latest, job.key)
        ledger.put_bot(
            saved._replace(
                blueprint=saved.blueprint._replace(level=job.level),
                account=account,
                created=created,
                guid=None,
                declared=job.declared,
                # So that rotation passes it over in this run.
                run=session.roster.run,
                replaces=None,
                retired=False,
                paused=False,
            )
        )
        ledger.put_day(job.key, None)
        ledger.changes.profiles[job.key] = contents.profile
        self._revise(stage=Stage.LOAD)

    def _load(self) -> None:
        session = self._session
        if self._bot.guid is None:
            session.reservations.bind([self._bot])
        if self._bot.guid is not None:
            self._courier = Courier(session, KIND, self._job.actor, self._job.name)
            self._revise(stage=Stage.DISCARD if self._bot.misnamed else Stage.REJOIN, problem=None)
        elif self._job.load is None or self._may_offer_again(*self._job.load):
            self._send_dump()

    def _may_offer_again(self, id_: str, boot: str, run: int) -> bool:
        """No row proves nothing. A script that remembers the load's id won't run it twice."""
        session, courier = self._session, self._courier
        if self._sent_load == id_ and (refusal := courier.refusal):
            self._sent_load = None
            passing = refusal["code"] in ("absent", "expired", "present")
            self._revise(load=None, problem=None if passing else refusal["error"])
            if refusal["code"] in ("forbidden", "invalid"):
                raise RealmctlError(refusal["error"])
        elif boot != session.live.boot and run != session.roster.run:
            lost = self._job.lost_loads + courier.done(_LOAD)
            self._revise(load=None, lost_loads=lost, problem=None)
            if lost >= _MOST_LOST_LOADS:
                raise RealmctlError("the worldserver made nothing of its dump", "its log says why")
        elif not courier.done(_LOAD) and boot in session.live.remembered_boots:
            return True
        elif abs(session.now - self._loaded_at) > _ROW_WITHIN_S:
            self._revise(problem=_NO_ROW)
        return False

    def _send_dump(self) -> None:
        session, job, courier = self._session, self._job, self._courier
        if not courier.is_due(_LOAD) and (job.load or job.problem):
            return
        parts = self._dump()
        self._uploaded += courier.done(f"send part {self._uploaded + 1} of its dump")
        if self._uploaded < len(parts):
            number, refusal = self._uploaded + 1, courier.refusal
            if refusal and refusal["code"] == "invalid":
                raise RealmctlError(refusal["error"])
            self._sent_load = None
            message = {"kind": "upload", "dump": job.id, "part": number, "lines": parts[number - 1]}
            courier.ask(f"send part {number} of its dump", message)
            return
        if job.load is None:
            self._require_place()
        id_ = job.load[0] if job.load else secrets.token_hex(12)
        account = account_name(session.game.auth, self._bot.account)
        self._revise(load=(id_, session.live.boot, session.roster.run))
        self._uploaded, self._sent_load, self._loaded_at = 0, id_, session.now
        message = {"kind": "restore", "dump": job.id, "parts": len(parts)}
        courier.ask(_LOAD, message | {"account": account, "name": job.name}, id_)

    def _dump(self) -> list[str]:
        """Again for each run, since the server updates its tables when it starts."""
        characters, run = self._session.game.characters, self._session.roster.run
        if self._parts is None or self._parts[0] != run:
            created = creation_date(characters, self._bot.created, ())
            self._parts = run, dump_parts(characters, self._contents.character, created)
            self._uploaded = 0
        return self._parts[1]

    def _require_place(self) -> None:
        """The server would refuse a full account only in its log, and alter a taken name."""
        game, bot = self._session.game, self._bot
        if game.named(bot.name):
            raise RealmctlError(f"the name {bot.name} was taken meanwhile")
        if len(game.on_accounts([bot.account])) >= CHARACTERS_PER_ACCOUNT:
            raise RealmctlError("its account was filled meanwhile")

    def _rejoin(self) -> None:
        session, job, courier = self._session, self._job, self._courier
        game, row = session.game, self._row()
        if row is None:
            raise RealmctlError("it was erased again at once, by someone else")
        with session.ledger.lock.transaction() as db:
            had = backups.contents(db, job.latest or job.backup).ties
        guild = had["guild"] and ties.guild_now(game, had["guild"])
        rank = rank_for(game, session.ledger.inventory, had["guild"], guild, row.guid)
        remarks = [rank.remark] if rank.remark else []
        if guild and (guild.ranks.get(row.guid) != rank.rank or rank.stand_in):
            if not courier.gave_up(_TRIES):
                message = {"kind": "rejoin", "name": job.name, "guild": guild.name}
                stand_in = {"stand_in": rank.stand_in} if rank.stand_in else {}
                courier.ask(_REJOIN, message | {"rank": rank.rank} | stand_in)
                return
            remarks.append(f"the server did not give it rank {rank.rank} in {guild.name}")
        self._finish(row, [*remarks, *self._befriend(row, had["social"])])

    def _befriend(self, row: Character, social: list[Json]) -> list[str]:
        try:
            missed = ties.restore_social(self._session.game, row.guid, social)
        except DatabaseError as error:
            if "denied" not in error.message:
                raise
            return [f"its friends are not back: {error.one_line}"]
        remarks = [f"these friends are gone, or have a full list: {', '.join(missed)}"]
        return remarks if missed else []

    def _finish(self, row: Character, remarks: list[str]) -> None:
        session, job = self._session, self._job
        with session.ledger.lock.transaction() as db:
            backups.note_restored(db, job.backup, self._bot, session.now)
        after = {"backup": job.backup, "guid": row.guid, "account": row.account, "level": row.level}
        self._end(State.SUCCEEDED, "; ".join(remarks) or None, after)

    def _discard(self) -> None:
        if self._row():
            self._courier.erase(self._bot, None)
        else:
            raise RealmctlError(f"the name {self._job.name} was taken as it was being loaded")

    def _give_up(self, error: RealmctlError) -> None:
        ledger, job = self._session.ledger, self._job
        if job.stage in (Stage.LOAD, Stage.DISCARD):
            ledger.remove_bot(job.key)
            self._session.drop_departed()
        self._end(State.FAILED, f"{error.one_line}; the backup is kept", None)

    def _end(self, outcome: State, detail: str | None, after: Json | None) -> None:
        session, job = self._session, self._job
        entry = self._courier.entry(outcome, f"from the backup {job.backup}")
        session.ledger.record(entry._replace(after=after, detail=detail, operation=job.id))
        session.backoff.forget(job.key)
        keep(session, job.key, None)
        session.read_roster()
