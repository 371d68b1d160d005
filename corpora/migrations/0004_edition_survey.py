import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpora", "0003_running_text")]

    operations = [
        migrations.CreateModel(
            name="EditionSurvey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(help_text="Of the versions that were surveyed, and their labels.", max_length=64)),
                ("findings", models.JSONField(default=list, help_text="For each language.")),
                ("corpus", models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpora.corpus")),
            ],
        ),
    ]
