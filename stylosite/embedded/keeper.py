"""The detached process that keeps one program running for as long as any command holds a lease on it.

See leases.py for the locks. This runs as a script, without site-packages, because every command waits for it.
"""

import fcntl
import json
import os
import shutil
import sys
import threading

from programs import Program, until_interrupted  # type: ignore[import-not-found]


def main() -> None:
    orders = json.load(sys.stdin)
    running = orders["running"]
    users = os.open(orders["users"], os.O_RDWR)
    unused = threading.Event()

    def wait_for_last_user() -> None:
        # Held until this process ends, so that a newcomer waits out the shutdown.
        fcntl.flock(users, fcntl.LOCK_EX)
        unused.set()

    threading.Thread(target=wait_for_last_user, daemon=True).start()
    with until_interrupted():
        Program(*orders["program"]).keep_running(
            until=unused, pass_fds=[running], on_start=lambda pid: os.write(running, b"%d\n" % pid)
        )
    if orders["scratch"]:
        shutil.rmtree(orders["scratch"], ignore_errors=True)
    os.close(running)


if __name__ == "__main__":
    main()
