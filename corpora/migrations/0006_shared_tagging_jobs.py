import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpora", "0005_messages_and_receipts"),
        ("projects", "0003_confirmed_addresses"),
    ]

    operations = [
        migrations.AlterField(
            model_name="annotation",
            name="job",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="annotations",
                to="projects.job",
            ),
        ),
    ]
