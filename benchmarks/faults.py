"""Seeded kills of each process during import, tagging and experiments, against an undisturbed run.

python -m benchmarks.faults --kills 50
"""

import argparse
import os
import random
import statistics
import sys

import django
from tabulate import tabulate

KILLS_A_ROUND = ("import", "tagging", "tagging", "tagging", "experiment")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "stylosite.settings"
    django.setup()
    from tests.faults.drill import VICTIMS, Kill, drill
    from tests.faults.live import live_site

    chance, effects, differing = random.Random(options.seed), [], 0
    order = chance.sample(VICTIMS, len(VICTIMS))
    with live_site() as live:
        (user,) = live.users(1)
        undisturbed, _ = drill(live, user)
        while len(effects) < options.kills:
            # Turning the order brings every victim to every phase within five rounds.
            order.append(order.pop(0))
            pairs = zip(KILLS_A_ROUND, order, strict=True)
            kills = [Kill(phase, victim, chance.uniform(0, 0.1)) for phase, victim in pairs]
            outcome, new = drill(live, user, kills[: options.kills - len(effects)])
            effects += new
            differing += outcome != undisturbed
            print(f"{len(effects)} kills, {differing} rounds differ", file=sys.stderr)
        repeated = live.value("SELECT sum(attempts - 1) FROM projects_unit")

    rows = []
    for victim in VICTIMS:
        if own := [effect for effect in effects if effect.kill.victim == victim]:
            seconds = [effect.seconds_to_resume for effect in own]
            in_phase = sum(effect.in_phase for effect in own)
            rows.append([victim, len(own), in_phase, statistics.median(seconds), max(seconds)])
    print(tabulate(rows, ["killed", "kills", "amid the work", "median s to resume", "most"], floatfmt=".1f"))
    print(f"Units begun again: {repeated}. Rounds that differ from the undisturbed one: {differing}.")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
