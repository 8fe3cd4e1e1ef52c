"""Copies the sources of mod-realmctl into a server's `modules` folder."""

from dataclasses import dataclass
from pathlib import Path

from realmctl.setup.placing import backup_name, digest, normalised, write
from reconciler.model.errors import RealmctlError
from reconciler.model.server_build import MODULE
from reconciler.shipped import shipped

#: The digest of each file that was installed, which tells an earlier release's from the operator's.
_RECEIPT_NAME = ".realmctl.sha256"
_NEEDS = ("mod-ale", "mod-playerbots")
#: What the core's cmake takes from a module.
_COMPILED = (".c", ".cc", ".cpp", ".inl", ".def", ".h", ".hh", ".hpp")


@dataclass(frozen=True, slots=True)
class Installed:
    folder: Path
    was_there: bool
    written: tuple[Path, ...]
    removed: tuple[Path, ...]
    #: Files that were in the way and aren't ours, under names that cmake passes over.
    set_aside: tuple[Path, ...]
    warnings: tuple[str, ...]

    @property
    def changed(self) -> bool:
        return bool(self.written or self.removed or self.set_aside)


def install(path: Path, force: bool = False) -> Installed:
    try:
        return _install(_modules_folder(path) / MODULE, force)
    except OSError as error:
        raise RealmctlError(
            f"cannot install {MODULE}: {error.filename or path}: {error.strerror}",
            "run this as a user who may read and write the server's source tree",
        ) from None


def _modules_folder(path: Path) -> Path:
    for folder in (path / "modules", path):
        signs = ("ModulesLoader.cpp.in.cmake", "mod-*/")
        if folder.resolve().name == "modules" and any(any(folder.glob(each)) for each in signs):
            return folder
    what = "is neither AzerothCore's source tree nor its modules folder"
    if not path.is_dir():
        what = "is not a folder"
    elif any(any(path.glob(each)) for each in ("*.conf*", "modules/*.conf*", "etc/*.conf*")):
        what = "holds an installed server's configuration, not its sources"
    raise RealmctlError(
        f"{path} {what}", "name the folder that the server is built from, which has modules/mod-ale"
    )


def _install(folder: Path, force: bool) -> Installed:
    ours, present, receipt = _files(shipped("module")), _files(folder), _receipt(folder)
    if not ours:
        raise RealmctlError(f"this realmctl ships no {MODULE}", "install realmctl again")
    # With no receipt, an earlier release's sources can't be told from the operator's own.
    outdated = [
        name
        for name, content in present.items()
        if content != ours.get(name)
        and (name in ours or name in receipt or (not receipt and name.endswith(_COMPILED)))
    ]
    foreign = [name for name in outdated if receipt.get(name) != digest(present[name])]
    if foreign and not force:
        raise RealmctlError(
            f"{folder} has files that were edited, or not put there by realmctl: "
            + ", ".join(foreign),
            "pass --force to replace them; each is kept as a .bak file",
        )
    set_aside = [(folder / name).rename(backup_name(folder / name)) for name in foreign]
    removed = [folder / name for name in outdated if name not in ours and name not in foreign]
    for path in removed:
        path.unlink()
    # A file that is current keeps its date, so that it isn't compiled again.
    written = [write(folder / name, new) for name, new in ours.items() if new != present.get(name)]
    if receipt != (current := {name: digest(content) for name, content in ours.items()}):
        lines = (b"%s  %s\n" % (each, name.encode()) for name, each in current.items())
        write(folder / _RECEIPT_NAME, b"".join(lines))

    warnings = [
        f"{folder.parent} has no {name}, which {MODULE} needs: clone it there before you build"
        for name in _NEEDS
        if not folder.with_name(name).is_dir()
    ] + [
        f"{folder / name} is not part of {MODULE}; it stays, and is compiled with it"
        for name in present
        if name.endswith(_COMPILED) and name not in ours and name not in outdated
    ]
    return Installed(
        folder, bool(present), tuple(written), tuple(removed), tuple(set_aside), tuple(warnings)
    )


def _files(folder: Path) -> dict[str, bytes]:
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        name.as_posix(): normalised((folder / name).read_bytes())
        for name in names
        if not any(part.startswith(".") for part in name.parts)
    }


def _receipt(folder: Path) -> dict[str, bytes]:
    path = folder / _RECEIPT_NAME
    lines = normalised(path.read_bytes()).splitlines() if path.exists() else []
    entries = (line.partition(b"  ") for line in lines)
    return {name.decode(errors="replace"): each for each, _, name in entries if name}
