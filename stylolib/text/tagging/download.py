"""Unpacks one spaCy model's package into FOLDER/package/site-packages: python download.py SOURCE FOLDER.

The source is a package of conda-forge or a wheel's address. This is a process of its own, so that rattler's threads
never live in a worker.
"""

import asyncio
import os
import shutil
import sys
from pathlib import Path
from urllib.request import urlopen
from zipfile import ZipFile


async def from_conda_forge(spec: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    client = Client.default_client(timeout=1800)
    gateway = Gateway(cache_dir=folder / "index", client=client)
    found = await gateway.query(["conda-forge"], ["noarch"], [spec], recursive=False)
    records = [record for part in found for record in part]
    if not records:
        raise LookupError(f"it has no package {spec}")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(client, newest.url, folder / "package", newest.sha256)


def from_wheel(url: str, folder: Path) -> None:
    folder.mkdir()
    with urlopen(url, timeout=60) as response, (folder / "wheel").open("w+b") as wheel:
        shutil.copyfileobj(response, wheel)
        ZipFile(wheel).extractall(folder / "package" / "site-packages")


if __name__ == "__main__":
    status, source, folder = 0, sys.argv[1], Path(sys.argv[2])
    try:
        if source.endswith(".whl"):
            from_wheel(source, folder)
        else:
            asyncio.run(from_conda_forge(source, folder))
    except Exception as error:  # rattler's errors have no common base class
        print(error, file=sys.stderr, flush=True)
        status = 1
    os._exit(status)  # rattler's threads can crash an orderly exit
