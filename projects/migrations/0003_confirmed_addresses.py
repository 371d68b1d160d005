from django.db import migrations


def confirm_administrators_addresses(apps, schema_editor):
    """An address that users typed themselves has a row already."""
    addresses = apps.get_model("account", "EmailAddress").objects
    for user in apps.get_model("projects", "User").objects.filter(emailaddress=None).exclude(email=""):
        if not addresses.filter(email=user.email.lower(), verified=True).exists():
            addresses.create(user=user, email=user.email.lower(), verified=True, primary=True)


class Migration(migrations.Migration):
    dependencies = [("projects", "0002_cache_table"), ("account", "0009_emailaddress_unique_primary_email")]

    operations = [
        migrations.AlterModelManagers(name="user", managers=[]),
        migrations.RunPython(confirm_administrators_addresses, migrations.RunPython.noop),
    ]
