"""One decision of a resident's, as `realmctl decide` shows it."""

from reconciler.model.journal import Json
from reconciler.render.table import printable


def decision_text(report: Json) -> str:
    lines = []
    for message in report.get("prompt", ()):
        lines += [f"--- {message['role']} ---", *message["content"].split("\n"), ""]
    by = " ".join(filter(None, (report["provider"], report["model"])))
    if report["refused"]:
        lines.append(f"No decision for {report['resident']} ({by}): {report['refused']}")
    else:
        lines.append(f"{report['resident']} {report['decision']['summary']}  [{by}]")
    if not report["done"]:
        lines.append("Nothing was done.")
    return "\n".join(map(printable, lines))
