"""From the bytes of a realm's files to a valid realm, or to every problem with its place."""

from collections.abc import Sequence

from reconciler.model.artifact import Artifact, Locate
from reconciler.model.problems import InvalidRealm, Location, Problem, Revision
from reconciler.model.realm.check import check
from reconciler.model.realm.rules import Finding
from reconciler.source.files import RealmFile, invalid
from reconciler.source.reader import Reader, TooLarge, Unreadable
from reconciler.source.tree import Finder, Map, defined_twice, key_at, merge, value_at


def assemble(origin: str, files: Sequence[RealmFile], revision: Revision) -> Artifact:
    """`origin` names the folder or file that `files` came from."""
    if not files:
        hint = "a realm is a folder of *.yaml or *.yml files, or one such file"
        raise invalid(origin, "no realm files here", hint, revision)
    problems: list[Problem] = []
    tree, whole = _read(files, problems)
    if whole and not tree:
        hint = "to ask for nothing, write `version: 1`"
        raise invalid(files[0].name, "the realm is empty", hint, revision)

    realm, findings = check(tree)
    finder = Finder(tree)
    warnings: list[Problem] = []
    for finding in findings:
        if whole or not finding.may_be_elsewhere:
            problem = _placed(finding, finder, Location(files[0].name))
            (warnings if finding.warning else problems).append(problem)
    if realm is None or problems:
        raise InvalidRealm(problems, revision)
    return Artifact(realm, revision, tuple(dict.fromkeys(warnings)), _locator(tree))


def _read(files: Sequence[RealmFile], problems: list[Problem]) -> tuple[Map, bool]:
    """The merged values, and whether every file could be read."""
    reader, whole = Reader(problems), True
    documents: list[Map] = []
    for file in files:
        try:
            documents += reader.documents(file)
        except Unreadable as failure:
            problems.append(failure.problem)
            whole = False
            if isinstance(failure, TooLarge):
                return Map(), whole
    return merge(documents, problems), whole


def _placed(finding: Finding, finder: Finder, start: Location) -> Problem:
    mark, exact = finder.find(finding.path)
    if mark is None:
        return Problem(start, finding.message, finding.hint)
    if finding.first and (first := finder.find(finding.first)[0]):
        return defined_twice(str(finding.path[-1]), key_at(first), key_at(mark))
    at = value_at(mark) if exact and not finding.on_key else key_at(mark)
    return Problem(at, finding.message, finding.hint)


def _locator(tree: Map) -> Locate:
    """Keeps no identity's fields, which are nearly all of a large tree: they give its own line."""
    if identities := tree.get("identities"):
        identities.update(dict.fromkeys(identities))
    finder = Finder(tree)

    def locate(*path: str | int) -> Location | None:
        mark, exact = finder.find(path[:2] if path[:1] == ("identities",) else path)
        return key_at(mark) if mark and exact else None

    return locate
