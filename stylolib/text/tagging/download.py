"""Unpacks one spaCy model from conda-forge: python download.py SPEC FOLDER.

It is a process of its own, so that rattler's threads never live in a worker.
"""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Client, Gateway
from rattler.package_streaming import download_and_extract


async def download(spec: str, folder: Path) -> None:
    client = Client.default_client(timeout=1800)
    gateway = Gateway(cache_dir=folder / "index", client=client)
    found = await gateway.query(["conda-forge"], ["noarch"], [spec], recursive=False)
    records = [record for part in found for record in part]
    if not records:
        raise LookupError(f"it has no package {spec}")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(client, newest.url, folder / "package", newest.sha256)


if __name__ == "__main__":
    status = 0
    try:
        asyncio.run(download(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:  # rattler's errors have no common base class
        print(error, file=sys.stderr, flush=True)
        status = 1
    os._exit(status)  # rattler's threads can crash an orderly exit
