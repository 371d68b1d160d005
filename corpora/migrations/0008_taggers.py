import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpora", "0007_structure_and_parts"),
        ("projects", "0004_unit_weight"),
    ]

    operations = [
        migrations.CreateModel(
            name="Tagger",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=12, unique=True)),
                ("model", models.CharField(max_length=40)),
                (
                    "is_ready",
                    models.BooleanField(default=False, help_text="Whether a worker has tagged with it."),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="projects.job",
                    ),
                ),
            ],
            options={
                "verbose_name": "language",
            },
        ),
    ]
