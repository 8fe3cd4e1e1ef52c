"""The demo: a simulated realm, its diff, its apply, then a service to edit the files against."""

import logging
import queue
import shutil
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import rich_click as click

from bridge.server import listen_on
from realmctl import logs
from realmctl.converge import watch
from realmctl.hosting import Host
from realmctl.realm import open_realm
from realmctl.settings import Settings
from realmctl.signals import stopping_on_signals, wait_for
from realmctl.simulation import simulate
from realmctl.terminal import read_realm, show_plan
from reconciler.plan.desired import DesiredState
from reconciler.render.status import status_text
from reconciler.shipped import shipped
from reconciler.source import FolderSource

_HUMANS = 3


def run_demo(path: Path | None, *, stay: bool) -> None:
    logs.configure(level=logging.WARNING)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="realmctl-demo-")))
        path = path or _copy_of_example(folder)
        desired = DesiredState(read_realm(path, None))
        # Bound first, because the script waits 15 s after a request that finds nobody listening.
        listener = stack.enter_context(listen_on("127.0.0.1", 0))
        env_file = stack.enter_context(_simulating(folder, listener.getsockname()[1]))
        settings = Settings.load(env_file, {})
        realm = stack.enter_context(open_realm(settings))

        _step("realmctl diff")
        actual = realm.look()
        plan = actual.plan(desired)
        show_plan(plan, actual, "text")

        _step("realmctl apply")
        host = Host(settings, realm, "demo")
        stack.enter_context(stopping_on_signals(host.stop))
        stack.enter_context(host.running(listener))
        watch(host, desired, plan, None)

        _step("realmctl status")
        click.echo(status_text(host.engine.view.status))
        if not stay:
            click.echo(
                "\nTo edit the realm and watch it converge, run the demo again with --stay, "
                "change a pool's number in realm.yaml, and save."
            )
            return
        _step("realmctl serve")
        click.echo(_invitation(path, env_file, settings))
        logs.configure()
        host.engine.listeners.append(logs.log_entry)
        host.follow(FolderSource(path))
        wait_for(host.stop)


def _copy_of_example(folder: Path) -> Path:
    # The example's first lines point editors to the schema beside it.
    shutil.copytree(shipped("schemas"), folder / "schemas")
    return shutil.copytree(shipped("realm"), folder / "realm")


@contextmanager
def _simulating(folder: Path, port: int) -> Iterator[Path]:
    stop, ready = threading.Event(), queue.SimpleQueue[Path | None]()
    with ThreadPoolExecutor(1, "simulator") as pool:
        running = pool.submit(
            simulate, folder, f"127.0.0.1:{port}", stop, ready.put, humans=_HUMANS
        )
        running.add_done_callback(lambda _: ready.put(None))
        try:
            if env_file := ready.get():
                yield env_file
        finally:
            stop.set()
            running.result()


def _step(command: str) -> None:
    click.secho(f"\n$ {command}", bold=True)


def _invitation(path: Path, env_file: Path, settings: Settings) -> str:
    realmctl = f"realmctl --env-file {env_file}"
    return (
        f"Now edit a file in {path} and save: raise a pool's number, or add an identity.\n"
        "Each step shows below as it happens. In another terminal, try:\n\n"
        f"  {realmctl} why Brannoc\n"
        f"  {realmctl} day Ysolwen\n"
        f'  {realmctl} gm --yes "sim login Zaku"\n'
        f'  {realmctl} gm --yes "sim queue Zaku dungeon tank"\n'
        f"  {realmctl} parties\n"
        f'  {realmctl} gm --yes "sim restart"\n\n'
        f"The dashboard is at {settings.url}/ and this demo's token is {settings.operator_token}\n"
        "Ctrl-C ends the demo, and the simulated realm with it.\n"
    )
