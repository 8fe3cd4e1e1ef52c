"""The queues that humans are in, from the status's `queues`."""

from collections.abc import Sequence

from reconciler.model.journal import Json


def queues_text(queues: Sequence[Json]) -> str:
    lines = ["Queues:"] if queues else []
    for queue in queues:
        lines.append(f"  {queue['summary']}")
        for word, key in (("serving", "bots"), ("coming", "coming")):
            if queue[key]:
                lines.append(f"    {word}: {', '.join(queue[key])}")
    return "\n".join(lines)
