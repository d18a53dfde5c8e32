import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from analysis.imports import views
from annotation.models import Job
from tests.support.staff import api_client, make_user, signed_in
from tests.support.studies import catch_up, make_job

pytestmark = pytest.mark.django_db


def upload(text="item,worker,pet\na,w,cat\na,v,dog\n", **fields):
    return {"file": SimpleUploadedFile("pets.csv", text.encode()), "format": "table", **fields}


def test_a_small_study_is_imported_at_once_and_a_fault_keeps_the_form():
    client, url = signed_in(make_user("ada", can_create_jobs=True)), reverse("import-study")

    refused = client.post(url, upload(slug="pets", questions="pet:scale:1..5"))
    assert "pets.csv, row 2, column pet" in refused.text
    assert 'value="pets"' in refused.text
    assert not Job.objects.exists()

    assert "Imported 2 judgments" in client.post(url, upload(slug="My Pets"), follow=True).text


def test_a_large_study_goes_to_a_worker_and_its_file_is_not_kept(monkeypatch):
    monkeypatch.setattr(views, "AT_ONCE_BYTES", 0)
    client = signed_in(make_user("ada", can_create_jobs=True))

    waiting = client.post(reverse("import-study"), upload(slug="pets"), follow=True)
    catch_up()

    job = Job.objects.get()
    assert "Importing pets.csv" in waiting.text
    assert "Imported 2 judgments" in client.get(reverse("import-judgments", args=["pets"])).text
    assert list(job.spec.questions) == ["pet"]
    assert default_storage.listdir(f"jobs/{job.pk}/imports") == ([], [])


def test_the_api_imports_and_reports_a_fault():
    job = make_job()
    client, url = api_client(make_user("ada", job)), reverse("api-import-judgments", args=[job])

    runs = [
        client.post(url, upload(f"item,beauty\nu0,{score}\n"), format="multipart").json()["url"]
        for score in (4, 9)
    ]
    catch_up()

    good, bad = (client.get(run).json() for run in runs)
    assert good["result"]["judgments"] == job.judgments.count() == 1
    assert "pets.csv, row 2, column beauty: 9 is outside" in bad["error"]


def test_only_admins_import_and_nobody_into_the_job_of_another():
    job = make_job()
    reader, creator = make_user("rae", job, "researcher"), make_user("cy", can_create_jobs=True)

    statuses = [
        signed_in(reader).post(reverse("import-judgments", args=[job]), upload()).status_code,
        signed_in(reader).post(reverse("import-study"), upload(slug="new")).status_code,
        *(
            api_client(user).post(url, upload(slug=job.slug), format="multipart").status_code
            for user, url in [
                (reader, reverse("api-import-judgments", args=[job])),
                (reader, reverse("api-import-study")),
                (creator, reverse("api-import-study")),
            ]
        ),
    ]
    taken = signed_in(creator).post(reverse("import-study"), upload(slug=job.slug))
    catch_up()

    assert statuses == [403, 403, 403, 403, 400]
    assert "already a job" in taken.text
    assert not job.judgments.exists()
