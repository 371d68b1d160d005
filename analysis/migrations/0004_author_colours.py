import django.db.models.deletion
from django.db import migrations, models


def assign(apps, schema_editor):
    AuthorColour, RunText = apps.get_model("analysis", "AuthorColour"), apps.get_model("analysis", "RunText")
    firsts = (
        RunText.objects.exclude(author="").values_list("run__project", "author").annotate(models.Min("run"))
    )
    AuthorColour.objects.bulk_create(
        AuthorColour(project_id=project, author=author)
        for project, author, _ in sorted(firsts.order_by(), key=lambda row: (row[2], row[1]))
    )


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0003_who_asked"),
        ("projects", "0003_confirmed_addresses"),
    ]

    operations = [
        migrations.CreateModel(
            name="AuthorColour",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("author", models.CharField(max_length=200)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("project", "author"), name="one_colour_an_author")
                ],
            },
        ),
        migrations.RunPython(assign, migrations.RunPython.noop),
    ]
