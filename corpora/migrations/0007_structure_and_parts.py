import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpora', '0006_shared_tagging_jobs'),
    ]

    operations = [
        migrations.AddField(
            model_name='text',
            name='is_split',
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name='text',
            name='whole',
            field=models.ForeignKey(editable=False, help_text='What it was split from.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='corpora.text'),
        ),
        migrations.AlterField(
            model_name='annotation',
            name='layer',
            field=models.CharField(choices=[('words', 'Words'), ('tagged', 'Lemmatised tokens'), ('uncut', "The file's own tokens, before cuts"), ('structure', 'Divisions, speeches and verse lines, before cuts')], max_length=10),
        ),
        migrations.AlterField(
            model_name='segment',
            name='layer',
            field=models.CharField(choices=[('words', 'Words'), ('tagged', 'Lemmatised tokens'), ('uncut', "The file's own tokens, before cuts"), ('structure', 'Divisions, speeches and verse lines, before cuts')], max_length=10),
        ),
    ]
