from django.db import migrations, models


def mark_frequency_tables(apps, schema_editor):
    versions = apps.get_model("corpora", "Version").objects
    for holder in ("text", "former_text", "upload", "run_texts"):
        versions.filter(**{f"{holder}__name__endswith": ".frequencies"}).update(is_running_text=False)


class Migration(migrations.Migration):
    dependencies = [("corpora", "0002_fingerprints_with_words"), ("analysis", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="version",
            name="is_running_text",
            field=models.BooleanField(default=True, help_text="If not, it is a column of a frequency table."),
        ),
        migrations.RunPython(mark_frequency_tables, migrations.RunPython.noop),
    ]
