"""The cap on cached feature vectors. Any of them can be counted again, so the oldest go first."""

from django.db import connection

from analysis.models import FeatureVector
from projects.limits import vector_bytes

ROW_BYTES = 250  # the header, digest and index entries of one vector

_TABLE = FeatureVector._meta.db_table
_TRIM = f"""
    DELETE FROM {_TABLE} WHERE id IN (
        SELECT id FROM {_TABLE} WHERE id <= (
            SELECT max(id) FROM (
                SELECT id, sum(pg_column_size(data) + pg_column_size(key) + {ROW_BYTES})
                    OVER (ORDER BY id DESC) AS with_newer
                FROM {_TABLE}
            ) sizes WHERE with_newer > %s
        ) FOR UPDATE SKIP LOCKED
    )
"""


def trim_vectors() -> None:
    cap = vector_bytes()
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_total_relation_size(%s)", [_TABLE])
        if cursor.fetchone()[0] > cap:
            cursor.execute(_TRIM, [cap])
