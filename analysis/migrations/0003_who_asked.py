from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("analysis", "0002_what_reports_hold")]

    operations = [
        migrations.AddField(
            model_name="run",
            name="signed",
            field=models.CharField(blank=True, help_text="Who asked an imported run.", max_length=150),
        ),
    ]
