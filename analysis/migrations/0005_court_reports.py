import django.db.models.deletion
from django.db import migrations, models


def record_deletions(apps, schema_editor):
    """Of the runs that were deleted until now, only the activity feed knows."""
    Activity, PastRun = apps.get_model("projects", "Activity"), apps.get_model("analysis", "PastRun")
    PastRun.objects.bulk_create(
        PastRun(
            project_id=done.project_id,
            record={
                "name": done.what,
                "asked": done.created.isoformat(),
                "fate": f"deleted by {done.user.username if done.user else 'someone'} on {done.created.date()}",
            },
        )
        for done in Activity.objects.filter(did="deleted the run").select_related("user").order_by("id")
    )


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0004_author_colours"),
        ("projects", "0003_confirmed_addresses"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="case",
            field=models.JSONField(blank=True, default=dict, help_text="The details for a court's report."),
        ),
        migrations.AddField(
            model_name="run",
            name="repeat_of",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="repeats",
                to="analysis.run",
            ),
        ),
        migrations.CreateModel(
            name="PastRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("record", models.JSONField()),
                (
                    "texts",
                    models.JSONField(
                        default=list, help_text="Each one's version and name, and whether it was questioned."
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.RunPython(record_deletions, migrations.RunPython.noop),
    ]
