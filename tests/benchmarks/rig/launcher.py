"""`python -m tests.benchmarks.rig.launcher PORT ARGS…` is `tablescribe ARGS…`, on loopback."""

import sys

from bot.cli import main
from tests.support.launcher import point_at, skip_pauses


def launch():
    point_at(int(sys.argv.pop(1)))
    skip_pauses()
    main()


if __name__ == "__main__":
    launch()
