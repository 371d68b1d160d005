import psycopg
import pytest
from django.db import connection

from projects import schema
from projects.jobs import roster
from projects.release import release
from stylolib.errors import Refusal

pytestmark = pytest.mark.django_db(transaction=True)


def connected(name):
    given = connection.get_connection_params()
    return psycopg.connect(
        **{key: given[key] for key in ("dbname", "user", "host", "port") if key in given},
        application_name=name,
    )


# The first is how release 0.2.0 names its worker.
@pytest.mark.parametrize("name", ["stylosite worker host-0a1b2c3d 2", "stylosite site 0a1b2c3d"])
def test_a_command_does_not_migrate_under_another_release(name):
    with connected(name), pytest.raises(Refusal, match="stop the site and its workers first"):
        schema.migrate()


def test_this_release_and_other_programs_are_no_hindrance(monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "a-very-long-name" * 9)
    roster.sign_in_worker(roster.new_name(), 128)
    with connected(f"stylosite site {release()}"), connected("psql"):
        schema.migrate()
        assert [worker.processes for worker in roster.workers()] == [128]
    connection.close()
