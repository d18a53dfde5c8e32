import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="CrowdModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.CharField(max_length=60)),
                ("version", models.PositiveSmallIntegerField()),
                ("revision", models.BigIntegerField()),
                ("judgments", models.BigIntegerField()),
                ("arrays", models.BinaryField()),
                ("summary", models.JSONField(default=dict)),
                ("fitted_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Prior",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.CharField(max_length=60)),
                ("version", models.PositiveSmallIntegerField()),
                ("predictions", models.BinaryField()),
            ],
        ),
    ]
