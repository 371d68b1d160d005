import django.db.models.deletion
from django.db import migrations, models


def received_as_themselves(apps, schema_editor):
    uploads = apps.get_model("corpora", "Upload").objects
    uploads.update(received_name=models.F("name"), received_digest=models.F("digest"))
    # The new foreign key's index cannot be made while its checks are pending.
    schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [
        ("corpora", "0004_edition_survey"),
    ]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="columns",
            field=models.JSONField(
                default=dict,
                editable=False,
                help_text="By role, the columns that were chosen for its messages.",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="columns",
            field=models.JSONField(
                default=list,
                editable=False,
                help_text="Of a file of messages: each heading, its role and an example.",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="container",
            field=models.ForeignKey(
                editable=False,
                help_text="For a message, the file that was split.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="messages",
                to="corpora.upload",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="received_digest",
            field=models.CharField(blank=True, max_length=64, verbose_name="SHA-256 as received"),
        ),
        migrations.AddField(
            model_name="upload",
            name="received_name",
            field=models.CharField(blank=True, max_length=500, verbose_name="received as"),
        ),
        migrations.AlterField(
            model_name="upload",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("added", "Added"),
                    ("replaced", "Replaced the text of this name"),
                    ("unchanged", "Already here"),
                    ("sheet", "Read as metadata"),
                    ("messages", "Split into messages"),
                    ("refused", "Not imported"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.RunPython(received_as_themselves, migrations.RunPython.noop),
    ]
