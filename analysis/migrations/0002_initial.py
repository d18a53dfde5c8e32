import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("analysis", "0001_initial"),
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="job",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="imports",
                to="annotation.job",
            ),
        ),
        migrations.AddField(
            model_name="prior",
            name="job",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="priors",
                to="annotation.job",
            ),
        ),
        migrations.AddField(
            model_name="results",
            name="job",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="results",
                to="annotation.job",
            ),
        ),
        migrations.AddField(
            model_name="storedestimates",
            name="job",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="estimates",
                to="annotation.job",
            ),
        ),
        migrations.AddField(
            model_name="storedreport",
            name="job",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reports",
                to="annotation.job",
            ),
        ),
        migrations.AddConstraint(
            model_name="prior",
            constraint=models.UniqueConstraint(fields=("job", "question"), name="one_prior"),
        ),
        migrations.AddConstraint(
            model_name="storedreport",
            constraint=models.UniqueConstraint(
                fields=("job", "split"), name="one_report_per_split"
            ),
        ),
    ]
