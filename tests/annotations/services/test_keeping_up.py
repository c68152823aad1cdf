import pytest

from annotations.errors import RefusedError
from annotations.models import Fit, Job
from annotations.permissions import OPERATOR
from annotations.services.keeping_up import keep_up
from annotations.services.training import plan_training
from tests.sample import finish, load, record


def running():
    keep_up()
    return list(Job.objects.filter(state="running"))


def test_the_live_model_learns_after_five_tags_and_no_other_model_does(sample):
    sample.train("fixed")
    sample.train("pdep-live", recipe="core")
    sample.tag(range(4), mark="x")
    assert running() == []

    sample.tag([4], "10(2)")
    [job] = running()
    sample.tag(range(5), "1(1)")
    assert running() == [job]  # the next waits for it
    finish(job)
    finish(running()[0])
    assert running() == []
    current = (
        Fit.objects.filter(current=True).order_by("id").values_list("model__name", "recipe", "instance_count")
    )
    assert list(current) == [("fixed", "litkowski", 4), ("pdep-live", "core", 5)]
    assert Job.objects.filter(subject__unasked=True).count() == 1


def test_it_can_be_switched_off(sample, settings):
    settings.PDEP_RETRAIN_AFTER = 0
    sample.tag(range(7), mark="x")
    assert running() == []


def test_the_live_models_name_is_not_for_an_experiment_on_some_corpora(sample):
    load(record("Fly [over] it.", corpus="test"))
    with pytest.raises(RefusedError, match="another name"):
        plan_training(OPERATOR, sample.inventory, "pdep-live", [sample.corpus])
