"""The status as text, from the same JSON that programs get."""

from reconciler.model.journal import Json
from reconciler.model.sighting import Unseen
from reconciler.render.table import table
from reconciler.render.teams import guilds_text, teams_text

#: The conditions that are good news when true.
_GOOD = ("Ready", "SourceValid", "BridgeConnected")


def mode_banner(mode: str) -> str:
    return "SIMULATION: this is not a real realm" if mode == "simulation" else "Live realm"


def _count(number: int | None) -> object:
    return "unknown" if number is None else number


def _online(status: Json) -> str:
    if unknown := status.get("unknown"):
        return f"unknown: {Unseen.from_json(unknown)}"
    return "{bots} bots, {humans} others".format(**status["online"])


def status_text(status: Json) -> str:
    facts = [("Revision", status["revision"] or "none applied yet")]
    if status["attempted_revision"] not in (None, status["revision"]):
        facts.append(("Attempted", status["attempted_revision"]))
    facts.append(("Controller", status["controller"] or "none running"))
    facts.append(("Online", _online(status)))
    pace = status["pace"]
    if pace["tick_ms"] is not None and pace["interval_ms"]:
        slowed = f", {pace['slowdown']} times slower than set" if pace["slowdown"] > 1 else ""
        steps = "auto" if pace.get("auto") else f"a step every {pace['interval_ms']} ms{slowed}"
        facts.append(("Pace", f"{steps}; world tick {pace['tick_ms']:.0f} ms"))
    pools = [
        (pool, n["target"], _count(n["online"]), n["saved"]) for pool, n in status["pools"].items()
    ]
    conditions = [
        (c["type"], "yes" if c["status"] else "no", c["message"])
        for c in status["conditions"]
        if c["status"] or c["type"] in _GOOD
    ]
    return "\n\n".join(
        filter(
            None,
            (
                f"{mode_banner(status['mode'])}\n{table(facts)}",
                table([("POOL", "TARGET", "ONLINE", "SAVED"), *pools]) if pools else "",
                teams_text(status.get("teams", ())),
                guilds_text(status.get("guilds", ())),
                table(conditions),
                "\n".join(f"Warning: {warning}" for warning in status.get("warnings", ())),
            ),
        )
    )
