from django.urls import path
from drf_spectacular.views import SpectacularAPIView

from pdep.api import (
    catalogue,
    changes,
    distributions,
    instances,
    jobs,
    models,
    predictions,
    prepositions,
    senses,
    tags,
)

urlpatterns = [
    path("inventories/", catalogue.Inventories.as_view()),
    path("corpora/", catalogue.Corpora.as_view()),
    path("prepositions/", prepositions.Prepositions.as_view()),
    path("senses/", senses.Senses.as_view()),
    path("senses/<int:id>/", senses.OneSense.as_view()),
    path("instances/", instances.Instances.as_view()),
    path("tags/", tags.Tags.as_view()),
    path("rules/", distributions.Rules.as_view()),
    path("distributions/", distributions.Distributions.as_view()),
    path("changes/", changes.Changes.as_view()),
    path("changes/<int:id>/undo/", changes.Undo.as_view()),
    path("models/", models.Models.as_view()),
    path("models/<str:name>/predict/", models.Predict.as_view()),
    path("models/<str:name>/evaluate/", models.Evaluate.as_view()),
    path("predictions/", predictions.Predictions.as_view()),
    path("predictions/accept/", predictions.Accept.as_view()),
    path("skips/", predictions.Skips.as_view()),
    path("jobs/", jobs.Jobs.as_view()),
    path("jobs/<int:id>/", jobs.OneJob.as_view()),
    path("jobs/<int:id>/cancel/", jobs.Cancel.as_view()),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
]
