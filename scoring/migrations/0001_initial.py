import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Collection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("path", models.TextField(blank=True)),
                ("files", models.JSONField(default=list)),
                ("ranked_by", models.CharField(max_length=300)),
                ("done", models.BigIntegerField(default=0)),
                ("total", models.BigIntegerField(default=0)),
                ("summary", models.JSONField(default=dict)),
                ("finished_at", models.DateTimeField(null=True)),
                ("deleted", models.BooleanField(default=False)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="collections",
                        to="annotation.job",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Scorer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.CharField(max_length=60)),
                ("pinned", models.BooleanField(default=False)),
                ("problem", models.TextField(blank=True)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scorers",
                        to="annotation.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Setup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("group_by", models.TextField(blank=True)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scorer_setup",
                        to="annotation.job",
                    ),
                ),
                (
                    "rival",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Validation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ranked_by", models.CharField(max_length=300)),
                ("picks", models.JSONField(default=list)),
                (
                    "collection",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="validations",
                        to="scoring.collection",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="validation",
                        to="annotation.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("fingerprint", models.CharField(max_length=64)),
                ("recipe", models.CharField(max_length=64)),
                ("units", models.PositiveIntegerField()),
                ("answers", models.PositiveBigIntegerField()),
                ("tainted", models.BooleanField(default=False)),
                ("verdict", models.TextField(blank=True)),
                ("card_json", models.JSONField()),
                ("weights", models.BinaryField()),
                ("held_out", models.BinaryField()),
                (
                    "scorer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="scoring.scorer",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="scorer",
            name="live",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="scoring.version",
            ),
        ),
        migrations.AddField(
            model_name="collection",
            name="rival",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="rival_in",
                to="scoring.version",
            ),
        ),
        migrations.AddField(
            model_name="collection",
            name="versions",
            field=models.ManyToManyField(related_name="collections", to="scoring.version"),
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.BigIntegerField()),
                ("key", models.TextField()),
                ("file", models.TextField()),
                ("category", models.TextField(blank=True)),
                ("category_is_suggested", models.BooleanField(default=False)),
                ("favourites", models.BigIntegerField(null=True)),
                ("bucket", models.CharField(blank=True, max_length=10)),
                ("owner", models.TextField(blank=True)),
                ("is_unit", models.BooleanField(default=False)),
                ("score", models.FloatField(null=True)),
                ("error", models.TextField(blank=True)),
                ("paper_score", models.FloatField(null=True)),
                ("rival_score", models.FloatField(null=True)),
                ("predictions", models.JSONField(default=dict)),
                ("is_photograph", models.BooleanField(null=True)),
                ("is_gem", models.BooleanField(default=False)),
                (
                    "collection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="scoring.collection",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("is_gem", True)),
                        fields=["collection"],
                        name="item_gems",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("collection", "position"), name="one_item")
                ],
            },
        ),
        migrations.CreateModel(
            name="Vector",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("extractor", models.CharField(max_length=500)),
                ("digest", models.CharField(max_length=64)),
                ("values", models.BinaryField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.job",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("digest", "extractor"), name="one_vector")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("scorer", "number"), name="one_version"),
        ),
        migrations.AddConstraint(
            model_name="scorer",
            constraint=models.UniqueConstraint(fields=("job", "question"), name="one_scorer"),
        ),
    ]
