"""Import, tag and attribute the same texts again and again, killing processes on the way."""

import time
from typing import NamedTuple

from tests.building import prose
from tests.faults.live import TO_DO, patiently
from tests.processes import eventually

SMALL = {f"{name}.txt": prose(n % 2, n) for n, name in enumerate(["A_1", "B_2", "A_3", "B_4", "Unknown_5"])}
# The first author's are long enough to be tagged in pieces.
TEXTS = {"Unknown_Letter.txt": prose(1, 99, 3_000)} | {
    f"{author}_{work}.txt": prose(style, work, 3_000 if style else 30_000)
    for style, author in enumerate("ABC")
    for work in range(3)
}
VICTIMS = ("child", "worker", "valkey", "postgres", "web")
PHASES = {
    "import": {"import_files"},
    "tagging": {"tag_text", "tag_short_texts", "tag_piece"},
    "experiment": {"carry_out"},
}
STORED = """
    SELECT upload.name, md5(upload.data), md5(content), layer, md5(annotation.data)
    FROM corpora_version version JOIN corpora_upload upload ON upload.id = upload_id
    JOIN corpora_annotation annotation ON version.id = version_id WHERE corpus_id = %s ORDER BY 1, 4
"""


class Kill(NamedTuple):
    phase: str
    victim: str
    delay: float = 0


class Effect(NamedTuple):
    kill: Kill
    in_phase: bool
    seconds_to_resume: float


def drill(live, user, kills=()):
    """All that was stored and computed, and what each kill did."""
    effects = []

    def disturb(phase):
        effects.extend(_kill(live, kill) for kill in kills if kill.phase == phase)

    corpus, earlier = user.new_corpus(), live.value("SELECT coalesce(max(id), 0) FROM projects_job")
    upload = user.upload(corpus, TEXTS)
    disturb("import")
    disturb("tagging")
    user.finish(upload)
    live.wait_until_idle()
    run = user.submit(corpus)
    disturb("experiment")
    user.finish(run)
    outcome = {
        "stored": live.sql(STORED, corpus),
        "result": user.api("GET", f"{run}/result"),
        "states": live.sql("SELECT DISTINCT state FROM projects_job WHERE id > %s", earlier),
        # Each ending of a job leaves one notice.
        "endings": [
            live.value("SELECT count(*) FROM projects_notice WHERE path = %s", f"{path}/")
            for path in (upload, run)
        ],
    }
    # Or the next round would copy these tags instead of making its own.
    live.sql("UPDATE corpora_version SET digest = ''")
    return outcome, effects


def _kill(live, kill):
    def is_in_phase():
        return any(action in PHASES[kill.phase] for action, _ in live.running())

    def is_past_phase():
        actions = live.unfinished()
        return not actions & PHASES[kill.phase] and (kill.phase == "import" or "finish_import" not in actions)

    eventually(lambda: is_in_phase() or is_past_phase())
    time.sleep(kill.delay)
    in_phase, now, killed = not is_past_phase(), live.value("SELECT now()"), time.monotonic()
    live.kill(kill.victim)
    stalled = f"SELECT {TO_DO} AND unit.started < %s"
    # Each unit that was under way has ended or begun again, and all processes are back.
    patiently(lambda: not live.sql(stalled, now) and live.is_healthy())
    return Effect(kill, in_phase, time.monotonic() - killed)
