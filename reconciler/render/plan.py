"""A plan for people and for programs. Text and Markdown share their lines."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from reconciler.model import actions as a
from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import CLASSES, RACES
from reconciler.model.journal import Json
from reconciler.model.plan import Plan
from reconciler.model.realm import PoolId
from reconciler.model.teams import AnyPool

#: Unless all are asked for, a pool shows this many of its steps; JSON always has them all.
SHOWN_PER_POOL = 6
_SIGNS = {"create": "+", "login": "+", "logout": "-", "retire": "-", "delete": "-"}
_POOL_WORDS = {
    "login": ("login", "logins"),
    "create": ("new", "new"),
    "rotate": ("rotated", "rotated"),
    "logout": ("logout", "logouts"),
    "delete": ("erased", "erased"),
    "update": ("update", "updates"),
    "summon": ("summoned", "summoned"),
    "dismiss": ("dismissed", "dismissed"),
}


def plan_json(plan: Plan, page: slice = slice(None)) -> Json:
    steps = [*plan.actions, *(plan.hold.actions if plan.hold else ())]
    shown = range(len(steps))[page]
    unknown = {"online": None} if plan.unseen else {}
    return {
        "id": plan.id,
        "revision": plan.revision,
        "held": plan.hold is not None,
        "hold_reasons": list(plan.hold.reasons) if plan.hold else [],
        "stall": plan.stall
        and {"id": plan.stall.id, "message": plan.stall.message, "hint": plan.stall.hint},
        "actions": [action_json(steps[i], held=i >= len(plan.actions)) for i in shown],
        "total": len(steps),
        "routine": dict(Counter(action.kind for action in plan.routine)),
        "pools": {pool: count._asdict() | unknown for pool, count in plan.pools.items()},
        "unknown": plan.unseen and plan.unseen.to_json(),
        "blocked": [blocked._asdict() for blocked in plan.blocked],
        "notes": [
            *(f"{b.name}: {b.message}; {b.hint}" for b in plan.blocked),
            *plan.warnings,
            *plan.notes,
        ],
        "warnings": list(plan.warnings),
        "routine_notes": list(plan.routine_notes),
        "estimated_s": plan.estimated_s,
    }


def action_json(action: a.Action, *, held: bool = False) -> Json:
    fields: Json = {
        "kind": action.kind,
        "name": action.name,
        "pool": action.pool,
        "reason": action.reason,
        "held": held,
        "irreversible": action.irreversible,
    }
    if isinstance(action, a.Create):
        made, its_class = action.blueprint, CLASSES[action.blueprint.class_id]
        fields["character"] = {
            "name": made.name,
            "race": RACES[made.race].name,
            "class": its_class.name,
            "spec": its_class.specs[made.spec].name,
            "level": made.level,
        }
    elif isinstance(action, a.Update):
        fields["changes"] = [change._asdict() for change in action.changes]
    return fields


def plan_text(plan: Plan, *, everything: bool = False) -> str:
    return "\n\n".join(filter(None, ("\n".join(_body(plan, everything)), *_closing(plan))))


def plan_markdown(plan: Plan, *, everything: bool = False) -> str:
    """All that can hold an operator's words is fenced, so it stays text."""
    body = [line.removeprefix("  ") for line in _body(plan, everything)]
    *remarks, totals = _closing(plan)
    parts = [f"### realmctl plan `{plan.id}`", f"**{totals}**"]
    for language, text in (("diff", "\n".join(body)), ("text", "\n\n".join(remarks))):
        if text:
            fence = "```"
            while fence in text:
                fence += "`"
            parts.append(f"{fence}{language}\n{text}\n{fence}")
    return "\n\n".join(parts)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"


def _body(plan: Plan, everything: bool) -> list[str]:
    by_pool: dict[AnyPool | None, list[a.Action]] = {pool: [] for pool in (None, *PoolId)}
    for action in plan.actions:
        by_pool.setdefault(action.pool, []).append(action)
    sections = [list(_lines(plan, by_pool.pop(None), None))]
    most = None if everything else SHOWN_PER_POOL
    for pool, actions in by_pool.items():
        if pool and actions:
            sections.append([_pool_heading(plan, pool, actions), *_lines(plan, actions, most)])
    if plan.hold:
        sections.append(["Held for approval:", *_lines(plan, plan.hold.actions, most and most * 4)])
    return [line for section in sections if section for line in ("", *section)][1:]


def _pool_heading(plan: Plan, pool: AnyPool, actions: Sequence[a.Action]) -> str:
    count = plan.pools[pool]
    made = {action.key for action in actions if isinstance(action, a.Create)}
    # A new bot's login is part of "new".
    kinds = Counter(x.kind for x in actions if not (x.kind == "login" and x.key in made))
    after = count.online + sum(isinstance(x, a.Login) - isinstance(x, a.Logout) for x in actions)
    words = (f"{kinds[k]} {forms[kinds[k] > 1]}" for k, forms in _POOL_WORDS.items() if kinds[k])
    return f"{pool} {'unknown' if plan.unseen else count.online} → {after}: {', '.join(words)}"


def _lines(plan: Plan, actions: Sequence[a.Action], most: int | None) -> Iterator[str]:
    for action in actions[:most]:
        what = action.name
        if isinstance(action, a.Rotate):
            what += f" → {action.blueprint.name}"
        if isinstance(action, a.Create):
            what += f", {_character(action.blueprint)}"
        final = "; can't be undone" if action.irreversible else ""
        if final and action.key in plan.backed_up:
            final += " but from the backup that is made first"
        yield f"  {_SIGNS.get(action.kind, '~')} {action.kind:<7} {what}  # {action.reason}{final}"
        for change in action.changes if isinstance(action, a.Update) else ():
            yield f"        {change.field}: {_value(change.old)} → {_value(change.new)}"
    if most is not None and len(actions) > most:
        yield f"    … and {len(actions) - most} more steps (--all lists them)"


def _character(made: Blueprint) -> str:
    its_class = CLASSES[made.class_id]
    kind = f"{RACES[made.race].name} {its_class.specs[made.spec].name} {its_class.name}"
    return f"level {made.level} {kind.lower()}"


def _value(value: object) -> str:
    if value is None:
        return "(none)"
    plain = isinstance(value, str) and value.isprintable()
    return str(value) if plain else json.dumps(value, ensure_ascii=False)


def _closing(plan: Plan) -> list[str]:
    """Paragraphs; the totals come last."""
    remarks = [
        *(f"Routine: {note}" for note in plan.routine_notes),
        *(f"Note: {note}" for note in plan.notes),
        *(f"Warning: {warning}" for warning in plan.warnings),
        *(f"Blocked: {b.name}: {b.message}\n  hint: {b.hint}" for b in plan.blocked),
    ]
    if plan.unseen:
        remarks.append(f"Unknown: who is online, since {plan.unseen}")
    if plan.hold:
        remarks += [f"Held: {reason}" for reason in plan.hold.reasons]
        remarks.append(f"  To go ahead, run: realmctl approve {plan.id}")
    if plan.stall:
        remarks.append(f"Stalled: {plan.stall.message}\n  hint: {plan.stall.hint}")
    return [*filter(None, ["\n".join(remarks)]), _totals(plan)]


def _totals(plan: Plan) -> str:
    if plan.converged:
        return "No changes. The realm is as declared."
    counts = [f"{n} {kind}" for kind, n in Counter(x.kind for x in plan.actions).items()]
    counts += [f"{len(plan.hold.actions)} held"] if plan.hold else []
    counts += [f"{len(plan.blocked)} blocked"] if plan.blocked else []
    idle = "nothing, while it is stalled" if plan.stall else "unknown, until the world is in view"
    text = f"Plan: {', '.join(counts) or idle}."
    if plan.estimated_s:
        text += f" About {duration(plan.estimated_s)}, at one step every {plan.interval_ms} ms."
    return text
