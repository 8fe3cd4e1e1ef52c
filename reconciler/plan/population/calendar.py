"""What the diff says of the realm's era, and of game events that it can't see."""

from reconciler.model.eras import LATEST
from reconciler.model.realm import Realm
from reconciler.model.server_build import UPGRADE_SCRIPT
from reconciler.plan.builder import PlanBuilder


def note_calendar(builder: PlanBuilder) -> None:
    desired, live = builder.desired, builder.census.live
    info, era = desired.realm.realm, desired.era
    if era is not LATEST or info.phases:
        coming = next((phase for phase in info.phases if phase.from_ > builder.moment.day), None)
        then = f"; {coming.era} starts on {coming.from_}" if coming else ""
        builder.notes.append(f"the era is {era.era}, up to level {desired.level_cap}{then}")
    if live.game_events is None and names_events(desired.realm):
        how = f": {UPGRADE_SCRIPT}" if live.script else ""
        builder.notes.append(
            f"no script has said which game events are running, so their windows stay shut{how}"
        )


def names_events(realm: Realm) -> bool:
    sections = (realm.pools, realm.zones, realm.identities, realm.teams)
    schedules = (entry.schedule for entries in sections for entry in entries.values())
    return any(window.event for schedule in schedules for window in schedule or ())
