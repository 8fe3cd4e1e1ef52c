"""Plain columns, which survive a pipe, a log and a narrow terminal."""

from collections.abc import Sequence


def table(rows: Sequence[Sequence[object]]) -> str:
    """The last column isn't padded, and its further lines are indented to match."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)][:-1]
    indent = "\n" + " " * sum(widths)
    return "\n".join(
        ("".join(map(str.ljust, row, widths)) + row[-1].replace("\n", indent)).rstrip()
        for row in cells
    )


def printable(text: str) -> str:
    """Players and commit authors write some of what is shown, and a terminal obeys escapes."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
