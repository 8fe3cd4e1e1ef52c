"""The realm file's `guards`."""

from reconciler.model.realm.values import Count, Percent, Section


class Guards(Section):
    """A file change beyond these waits for approval."""

    max_logout_percent: Percent = 30.0
    max_deletes: Count = 0
    #: Characters that are retired, lose levels, or are newly up for rotation. None: no limit.
    max_irreversible: Count | None = None
