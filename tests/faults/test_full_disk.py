import base64
import random
import shutil
import subprocess
from contextlib import suppress

import pytest

from tests.faults.drill import SMALL
from tests.faults.live import live_site, patiently
from tests.processes import needs_proc
from tests.servers import STYLOSITE, environment_for

pytestmark = needs_proc


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=100m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a small disk")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(2**20))


@pytest.mark.long
def test_a_full_disk_is_named_everywhere_and_damages_nothing(disk, tmp_path):
    bulky = base64.b64encode(random.Random(0).randbytes(3_000_000))
    (folder := tmp_path / "texts").mkdir()
    (folder / "C_6.txt").write_bytes(bulky)
    with live_site(disk, STYLOSITE_WORKERS="1") as live:
        (user,) = live.users(1)
        corpus = user.new_corpus()
        user.finish(user.upload(corpus, SMALL, language="la"))
        user.finish(first := user.submit(corpus, method="delta"))
        user.request("GET", f"/corpora/{corpus}/")
        live.wait_until_idle()

        fill(disk)
        api = user.request("POST", f"/api/v1/corpora/{corpus}/uploads", files={"files": ("C_6.txt", bulky)})
        page = user.request(
            "POST",
            f"/corpora/{corpus}/upload/",
            files={"uploads": ("C_6.txt", bulky)},
            headers={"X-CSRFToken": user.http.cookies["csrftoken"]},
        )
        command = live.site.stylosite("evaluate", folder)
        assert (api.status_code, page.status_code, command.returncode) == (507, 507, 1)
        for message in (api.json()["detail"], page.text, command.stderr):
            assert " is full" in message
        assert "Traceback" not in command.stderr

        (disk / "filler").unlink()
        patiently(live.is_healthy)
        user.finish(second := user.submit(corpus, method="delta"))
        assert user.api("GET", f"{second}/result") == user.api("GET", f"{first}/result")
        assert live.value("SELECT count(*) FROM corpora_upload") == len(SMALL)


def test_a_first_start_on_a_full_disk_says_so(disk):
    fill(disk)
    done = subprocess.run(
        [*STYLOSITE, "sign-in"], env=environment_for(disk), capture_output=True, text=True, timeout=60
    )
    (line,) = done.stderr.splitlines()
    assert " is full" in line
