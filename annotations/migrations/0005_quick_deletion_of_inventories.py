import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0004_mappings"),
    ]

    operations = [
        migrations.AlterField(
            model_name="heldout",
            name="answer",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="annotations.answer",
            ),
        ),
        migrations.AlterField(
            model_name="heldout",
            name="given",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="annotations.answer",
            ),
        ),
        migrations.AlterField(
            model_name="prediction",
            name="answer",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="annotations.answer",
            ),
        ),
        migrations.AlterField(
            model_name="prediction",
            name="runner_up",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="annotations.answer",
            ),
        ),
        migrations.AddIndex(
            model_name="tag",
            index=models.Index(
                condition=models.Q(("fit__isnull", False)), fields=["fit"], name="tags_from_a_fit"
            ),
        ),
    ]
