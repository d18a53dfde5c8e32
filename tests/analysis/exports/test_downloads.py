import pytest
from django.core.files.storage import default_storage
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from analysis.exports import stored, views
from annotation.models import Job
from tests.support.judgments import imported, photo_rows
from tests.support.staff import api_client, make_user, signed_in
from tests.support.studies import catch_up

pytestmark = pytest.mark.django_db


@pytest.fixture
def job():
    return imported(photo_rows(4))


def ask(client, job, format="judgments"):
    return client.post(reverse("exports", args=[job]), {"format": format, "extension": ".csv"})


def file_url(job):
    return reverse("export-file", args=[job, job.runs.get(kind=stored.KIND).pk])


def test_a_small_export_comes_at_once(job):
    response = ask(signed_in(make_user("rae", job, "researcher")), job)

    assert "study-judgments-" in response["Content-Disposition"]
    assert response.getvalue().count(b"\n") == 21


@pytest.mark.slow
def test_no_request_waits_for_an_export_of_100_000_judgments():
    job = imported(
        "item,worker,score\n" + "".join(f"{n % 999},{n % 101},{n % 5}\n" for n in range(10**5))
    )
    client = signed_in(make_user("ada", job))

    assert ask(client, job).status_code == 302
    assert client.get(file_url(job)).status_code == 404
    assert "Building study-judgments" in client.get(reverse("exports", args=[job])).text
    catch_up()

    response = client.get(file_url(job))
    content = response.getvalue()
    assert (content.count(b"\n"), len(content)) == (10**5 + 1, int(response["Content-Length"]))


def test_a_read_only_token_exports_through_the_api(job):
    client = api_client(make_user("rae", job, "researcher"), read_only=True)

    asked = client.post(
        reverse("api-exports", args=[job]), {"format": "aggregated", "type": "jsonl"}
    )
    assert (asked.status_code, asked.json()["download"]) == (202, None)
    catch_up()

    done = client.get(asked.json()["url"]).json()
    assert done["rows"] == client.get(done["download"]).getvalue().count(b"\n") == 4


def test_payments_are_for_admins_and_nothing_is_for_strangers(job, monkeypatch):
    monkeypatch.setattr(views, "AT_ONCE", 0)
    admin, reader = make_user("ada", job), make_user("rae", job, "researcher")
    ask(signed_in(admin), job, "payments")
    catch_up()
    listing = reverse("api-exports", args=[job])
    download = api_client(admin).get(listing).json()["results"][0]["download"]

    assert b"recruiter_id" in signed_in(admin).get(file_url(job)).getvalue()
    assert ask(signed_in(reader), job, "payments").status_code == 403
    assert signed_in(reader).get(file_url(job)).status_code == 404
    assert "ayments" not in signed_in(reader).get(reverse("exports", args=[job])).text
    for client in (api_client(reader), api_client(admin, read_only=True)):
        assert client.post(listing, {"format": "payments"}).status_code == 403
        assert client.get(download).status_code == 404
        assert client.get(listing).json()["results"] == []
    assert ask(signed_in(make_user("stranger")), job).status_code == 404
    assert ask(Client(), job).url.startswith(reverse("sign-in"))


def test_an_export_made_before_an_erasure_is_gone(job, monkeypatch):
    monkeypatch.setattr(views, "AT_ONCE", 0)
    client = signed_in(make_user("ada", job))
    ask(client, job)
    catch_up()
    url = file_url(job)
    place = f"jobs/{job.pk}/exports/{job.runs.get(kind=stored.KIND).pk}"
    assert default_storage.exists(place)

    Job.objects.update(erased_at=timezone.now(), revision=F("revision") + 1)

    assert client.get(url).status_code == 404
    catch_up()
    assert not default_storage.exists(place)
