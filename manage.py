#!/usr/bin/env python
"""The `stylosite` command, with Django's own commands at the top level too."""

import sys

from stylosite.cli import COMMANDS, main

if __name__ == "__main__":
    if sys.argv[1:] and sys.argv[1] not in COMMANDS and not sys.argv[1].startswith("-"):
        sys.argv.insert(1, "manage")
    main()
