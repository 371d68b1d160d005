from projects.models import Membership, User


def test_a_list_may_be_longer_than_a_statements_parameters(project, owner):
    absent = range(-70_000, 0)
    assert list(User.objects.filter(pk__in=[*absent, None, owner.pk])) == [owner]
    assert list(User.objects.filter(username__in=[*map(str, absent), owner.username])) == [owner]
    assert Membership.objects.filter(user__in=[*absent, owner]).get().user == owner
    assert owner in User.objects.exclude(pk__in=absent)
