from django.db import migrations, models

from stylolib.text.tokens import Tokens
from stylolib.text.overlap import fingerprint


def fingerprint_words(apps, schema_editor):
    layers = apps.get_model("corpora", "Annotation").objects.filter(layer="words").exclude(data=None)
    for pk, data in layers.values_list("pk", "data").iterator(chunk_size=20):
        layers.filter(pk=pk).update(fingerprint=fingerprint(Tokens.from_bytes(data)))


class Migration(migrations.Migration):
    dependencies = [("corpora", "0001_initial")]

    operations = [
        migrations.RemoveField(model_name="shelving", name="fingerprint"),
        migrations.AddField(
            model_name="annotation",
            name="fingerprint",
            field=models.BinaryField(
                default=b"", help_text="For finding shared passages. Only words have one."
            ),
        ),
        migrations.RunPython(fingerprint_words, migrations.RunPython.noop),
    ]
