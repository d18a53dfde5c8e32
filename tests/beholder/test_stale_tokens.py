"""A form that is on the screen can be sent, whatever the browser has fetched since."""

import pytest
from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from tests.support.staff import PASSWORD, make_user
from tests.support.studies import make_job
from tests.support.visitors import Visitor

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("accept", "status", "cookies"),
    [
        ("text/html,application/xhtml+xml,*/*;q=0.8", 200, {"csrftoken"}),
        ("image/avif,image/webp,image/*,*/*;q=0.8", 403, set()),
        ("*/*", 403, set()),
    ],
)
def test_only_a_page_leads_to_the_sign_in_form(client, accept, status, cookies):
    address = reverse("unit-thumbnail", args=["study", 1])

    response = client.get(address, headers={"Accept": accept}, follow=True)

    assert (response.status_code, set(client.cookies)) == (status, cookies)


@pytest.mark.parametrize(
    ("sender", "stored"),
    [("same-origin", 2), ("same-site", 0), ("cross-site", 0), ("none", 0), (None, 0)],
)
def test_answers_with_a_replaced_token_count_only_from_our_own_page(sender, stored):
    job = make_job(units=2, gold=0, quiz_size=0, gold_per_page=0)
    visitor = Visitor(job)
    form = visitor.form() | {"csrfmiddlewaretoken": "x" * 64}
    browser = Client(enforce_csrf_checks=True, headers={"Sec-Fetch-Site": sender} if sender else {})
    browser.cookies = visitor.client.cookies

    response = browser.post(visitor.url, form)

    assert (response.status_code, job.judgments.count()) == (302 if stored else 403, stored)


def test_a_browser_without_cookies_is_told_so_before_it_joins():
    job = make_job()
    browser = Client(enforce_csrf_checks=True, headers={"Sec-Fetch-Site": "same-origin"})

    response = browser.post(reverse("join", args=[job.links.get().token]), {"consent": "yes"})

    assert "needs cookies" in response.text
    assert not job.contributors.exists()


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_two_tabs_both_sign_in(tab, live_server):
    make_user("admin")
    tabs = {reverse("jobs"): tab, reverse("account"): tab.context.new_page()}
    for path, each in tabs.items():
        each.goto(live_server.url + path)

    for path, each in tabs.items():
        each.get_by_label("Username").fill("admin")
        each.get_by_label("Password").fill(PASSWORD)
        each.get_by_role("button", name="Sign in").click()
        expect(each).to_have_url(live_server.url + path)
