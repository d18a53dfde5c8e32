import pytest
from django.urls import reverse

from annotation.models import Job, Unit
from annotation.units import gallery
from annotation.units.gallery import Filter
from tests.support.imports import keys
from tests.support.staff import make_user, signed_in
from tests.support.studies import NO_GOLD, catch_up, enrol, make_job, work

pytestmark = pytest.mark.django_db


@pytest.fixture
def job():
    job = make_job(units=12, gold=1, judgments_per_unit=1, **NO_GOLD)
    Job.objects.update(unit_columns=["size"])
    for key, size in {"u1": "007", "u2": "7", "u11": "7", "u3": "null"}.items():
        job.units.filter(key=key).update(columns={"size": size})
    return Job.objects.get()


@pytest.fixture
def client(job):
    return signed_in(make_user("admin", job))


def act(client, action, *unit_keys, query="", **fields):
    ids = list(Unit.objects.filter(key__in=unit_keys).values_list("pk", flat=True))
    url = reverse("units-act", args=["study"]) + query
    return client.post(url, {"action": action, "unit": ids, **fields}, follow=True).text


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        (Filter(search="TITLE u1"), ["u1", "u10", "u11"]),
        (Filter(search="%"), []),
        (Filter(where="size=7"), ["u2", "u11"]),
        (Filter(where="size=007"), ["u1"]),
        (Filter(where="size=null"), ["u3"]),
        (Filter(show="gold"), ["g0"]),
        (Filter(show="wanting", search="1", where="size=7"), ["u11"]),
    ],
)
def test_filters(job, wanted, found):
    assert [unit.key for unit in gallery.screen(job, wanted).units] == found


@pytest.mark.parametrize("wanted", [Filter(), Filter(search="u1")])
def test_screens_together_hold_every_match_once(job, monkeypatch, wanted):
    monkeypatch.setattr(gallery, "SCREENFUL", 2)
    monkeypatch.setattr(gallery, "SEARCHED_AT_ONCE", 3)
    seen, after = [], 0
    while after is not None:
        screen = gallery.screen(job, wanted, after)
        seen, after = seen + screen.units, screen.continues_after
    assert seen == list(gallery.matching(job, wanted).order_by("pk"))


def test_the_job_finishes_without_what_is_set_aside_and_reopens_with_it(client, job):
    assert "Set aside u0." in act(client, "set_aside", "u0")
    work(enrol(job))
    assert (Job.objects.get().state, job.judgments.count()) == ("finished", 11)
    act(client, "put_back", "u0")
    assert Job.objects.get().state == "running"


def test_only_units_that_nobody_has_seen_are_removed(client, job):
    work(enrol(job), pages=1)
    said = act(client, "remove", *keys(job))
    assert "Removed 8 units. Units that people have seen can only be set aside." in said
    assert (job.units.count(), job.judgments.count()) == (5, 5)


def test_an_action_on_all_that_match_runs_in_the_background(client, job):
    assert "Changing units" in act(client, "set_aside", query="?where=size%3D7", everything="on")
    catch_up()
    assert {unit.key for unit in job.units.filter(set_aside=True)} == {"u2", "u11"}


def test_a_units_page_edits_its_title_and_target(client, job):
    unit = job.units.get(key="u0")
    address = reverse("unit", args=["study", unit.pk])
    version = client.get(address).context["version"].opened
    client.post(address, {"title": "New", "target": 7, "version": version})
    unit.refresh_from_db()
    assert (unit.title, unit.target, unit.has_own_target) == ("New", 7, True)


@pytest.mark.parametrize(
    "query", ["show=x", "after=-1", f"after={10**30}", "where=x", "search=%00"]
)
def test_a_mangled_address_still_shows_the_gallery(client, query):
    assert "Title u0" in client.get(f"/jobs/study/units/?{query}", follow=True).text
