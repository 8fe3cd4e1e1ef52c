"""Settings of the server that an earlier era depends on, or that hold a later one back."""

from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from realmctl.doctor.findings import Finding, ok, warning
from realmctl.setup.server import Server, how_to_set_playerbots
from reconciler.model.catalog import MAX_LEVEL
from reconciler.model.eras import ERAS, LATEST
from reconciler.model.realm import Realm

_LIMITS = {"LimitGearExpansion": "gear", "LimitEnchantExpansion": "enchants"}


def check_era(server: Server, realm: Realm, now: float) -> Iterator[Finding]:
    info = realm.realm
    today = datetime.fromtimestamp(now, ZoneInfo(info.timezone) if info.timezone else None).date()
    era = ERAS[info.era_on(today)]
    if era is LATEST and not info.phases:
        return
    found = []
    for name, what in _LIMITS.items() if era is not LATEST else ():
        if not server.playerbots.integer(name, 1):
            message = f"with {name} off, bots get {what} from after {era.era}"
            fix = how_to_set_playerbots(server, [(name, "1")])
            found.append(warning(f"era.later_{what}", message, fix))
    coming = [
        (ERAS[phase.era], f"on {phase.from_}") for phase in info.phases if phase.from_ > today
    ]
    for rules, when in [(era, "now"), *coming[:1]]:
        for key, default, needed in (
            ("Expansion", LATEST.era.expansion, rules.era.expansion),
            ("MaxPlayerLevel", MAX_LEVEL, min(rules.level_cap, info.max_level)),
        ):
            if (value := server.config.integer(key, default)) < needed:
                message = f"{rules.era} needs {key} = {needed} {when}, and it is {value}"
                fix = f"set it in {server.config.origin(key)} then, and restart the worldserver"
                found.append(warning("era.server_behind", message, fix))
    yield from found or [ok("era.fits", f"the server's settings allow {era.era}")]
