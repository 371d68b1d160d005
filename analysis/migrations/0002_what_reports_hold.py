from django.db import migrations, models
from django.db.models import Q

from analysis.archive.first_format import marked, was_purged


def upgrade(apps, schema_editor):
    Run, RunText = apps.get_model("analysis", "Run"), apps.get_model("analysis", "RunText")
    # How a deleted corpus was shared is no longer known.
    closed = Q(version__corpus=None) | Q(version__corpus__analyse_only=True)
    RunText.objects.filter(closed, own=False).update(analyse_only=True)
    for pk in Run.objects.values_list("pk", flat=True):
        run = Run.objects.select_related("job").get(pk=pk)
        is_imported = "computed" in run.libraries
        if run.purged and is_imported and not was_purged(run.result, run.job.error):
            run.texts.filter(purged=True).update(purged=False, own=False, analyse_only=True)
            run.purged = None
        run.result = run.result and marked(run.result, run.kind)
        run.save(update_fields=["result", "purged"])


class Migration(migrations.Migration):
    dependencies = [("analysis", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="runtext",
            name="analyse_only",
            field=models.BooleanField(
                default=False, help_text="Whether the project had it for analysis only when the run was asked."
            ),
        ),
        migrations.RunPython(upgrade, migrations.RunPython.noop),
    ]
