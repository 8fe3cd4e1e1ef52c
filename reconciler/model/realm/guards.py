"""The realm file's `guards`."""

from reconciler.model.realm.values import Count, Percent, Section


class Guards(Section):
    """A file change beyond these waits for approval."""

    max_logout_percent: Percent = 30.0
    max_deletes: Count = 0
