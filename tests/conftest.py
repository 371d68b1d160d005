import pytest

from tests.building import corpus_of, member, prose


@pytest.fixture
def owner(django_user_model):
    return django_user_model.objects.create_user("owner")


@pytest.fixture
def outsider(django_user_model):
    return django_user_model.objects.create_user("outsider")


@pytest.fixture
def project(owner):
    from projects.services import create_project

    return create_project(owner=owner, name="The letters")


@pytest.fixture
def editor(project):
    return member(project, "editor")


@pytest.fixture
def viewer(project):
    return member(project, "viewer")


@pytest.fixture
def corpus(project):
    """Two works each by A and B, and a questioned text in B's style."""
    styles = {"A_One.txt": 0, "A_Two.txt": 0, "B_Three.txt": 1, "B_Four.txt": 1, "Unknown_Five.txt": 1}
    return corpus_of(project, {name: prose(style, seed) for seed, (name, style) in enumerate(styles.items())})


@pytest.fixture(autouse=True)
def quick_password_hashing(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
