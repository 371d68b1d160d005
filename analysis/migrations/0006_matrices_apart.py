import django.db.models.deletion
from django.db import migrations, models
from django.db.models.functions import Length

from stylolib.reports import matrices
from stylolib.reports.schema import Report


def take_apart(apps, schema_editor):
    Run, MatrixBlock = apps.get_model("analysis", "Run"), apps.get_model("analysis", "MatrixBlock")
    large = Run.objects.alias(size=Length("result")).filter(size__gt=matrices.CELLS_A_BLOCK)
    for pk in large.values_list("pk", flat=True):
        light, apart = matrices.taken_apart(Report.model_validate_json(Run.objects.get(pk=pk).result))
        for key, blocks in apart.items():
            for block in blocks:
                MatrixBlock.objects.create(run_id=pk, key=key, rows=block)
        if apart:
            Run.objects.filter(pk=pk).update(result=light.model_dump_json())
    # Or PostgreSQL refuses to index the new table.
    schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0005_court_reports"),
    ]

    operations = [
        migrations.CreateModel(
            name="MatrixBlock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("rows", models.TextField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="blocks", to="analysis.run"
                    ),
                ),
            ],
        ),
        migrations.RunPython(take_apart, migrations.RunPython.noop),
    ]
