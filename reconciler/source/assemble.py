"""From the bytes of a realm's files to a valid realm, or to every problem with its place."""

from collections.abc import Sequence
from heapq import nsmallest

from reconciler.model.artifact import Artifact, Locate
from reconciler.model.problems import InvalidRealm, Location, Problem, Revision
from reconciler.model.realm.check import check
from reconciler.model.realm.rules import Finding
from reconciler.source.files import RealmFile, invalid
from reconciler.source.overlay import overlay
from reconciler.source.reader import Reader, TooLarge, Unreadable
from reconciler.source.tree import Finder, Map, defined_twice, key_at, merge, value_at

#: More would only bury the first, and fill the service's log.
MOST_PROBLEMS = 100


def assemble(
    origin: str,
    files: Sequence[RealmFile],
    revision: Revision,
    bases: Sequence[Sequence[RealmFile]] = (),
    remarks: Sequence[Problem] = (),
) -> Artifact:
    """`origin` names the folder or file that `files` came from, and `remarks` warn about them."""
    if not files:
        hint = "a realm is a folder of *.yaml or *.yml files, or one such file"
        raise invalid(origin, "no realm files here", hint, revision)
    problems: list[Problem] = []
    tree, whole = _read([*reversed(bases), files], problems)
    if whole and not tree:
        hint = "to ask for nothing, write `version: 1`"
        raise invalid(files[0].name, "the realm is empty", hint, revision)

    realm, findings = check(tree)
    finder = Finder(tree)
    warnings = list(remarks)
    for finding in findings:
        if whole or not finding.may_be_elsewhere:
            problem = _placed(finding, finder, Location(files[0].name))
            (warnings if finding.warning else problems).append(problem)
    if realm is None or problems:
        raise InvalidRealm(_first(problems, "errors"), revision)
    return Artifact(realm, revision, _first(warnings, "warnings"), _locator(tree))


def _read(layers: Sequence[Sequence[RealmFile]], problems: list[Problem]) -> tuple[Map, bool]:
    """The merged values, and whether every file could be read. A later layer wins."""
    reader, whole, tree = Reader(problems), True, Map()
    for files in layers:
        documents: list[Map] = []
        for file in files:
            try:
                documents += reader.documents(file)
            except Unreadable as failure:
                problems.append(failure.problem)
                whole = False
                if isinstance(failure, TooLarge):
                    return Map(), whole
        merged = merge(documents, problems)
        # Each layer but the first has been followed to the one before it.
        if files is not layers[0]:
            merged.pop("extends", None)
        tree = overlay(tree, merged) if tree else merged
    return tree, whole


def _first(problems: Sequence[Problem], called: str) -> tuple[Problem, ...]:
    distinct = tuple(dict.fromkeys(problems))
    if len(distinct) <= MOST_PROBLEMS + 1:
        return distinct
    *shown, next_one = nsmallest(MOST_PROBLEMS + 1, distinct, key=lambda problem: problem.at)
    more = f"and {len(distinct) - MOST_PROBLEMS:,} more {called}, from here on"
    return (*shown, Problem(next_one.at, more))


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
