"""A whole study through the API alone, with drawn pictures and simulated contributors.

Give it the link that `beholder serve` prints on an empty installation:

    python docs/examples/api_study.py http://127.0.0.1:8000/welcome/TOKEN/
"""

import io
import secrets
import sys
import time

import urllib3
from PIL import Image, ImageStat

GRADES = ["Black", "Dark", "Grey", "Light", "White"]
QUESTION = {
    "name": "light",
    "kind": "scale",
    "prompt": "How light is this picture?",
    "options": [{"code": grade, "label": label} for grade, label in enumerate(GRADES, 1)],
}
SPEC = {
    "title": "Lightness, by a simulated crowd",
    "steps": [{"name": "image", "questions": [QUESTION]}],
    "rules": {"judgments_per_unit": 2, "quiz_size": 3, "quiz_pass": 3, "min_seconds_per_page": 0},
}


class Api:
    def __init__(self, root, token=None):
        self.root = root
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def __call__(self, method, path, json=None, **options):
        """`path` is below the API's root, or a whole address from an earlier answer."""
        url = path if "://" in path else self.root + path
        answer = urllib3.request(
            method, url, headers=self.headers, json=json, timeout=60, **options
        )
        if answer.status >= 400:
            sys.exit(f"{method} {url}: {answer.json()['detail']}")
        return answer.json() if "json" in answer.headers.get("Content-Type", "") else answer.data

    def every(self, path):
        while path:
            page = self("GET", path)
            yield from page["results"]
            path = page["next"]

    def finish(self, run):
        while not run["over"]:
            time.sleep(1)
            run = self("GET", run["url"])
        if run["state"] == "failed":
            sys.exit(run["error"])
        return run


def create_account(root, link, username):
    password = secrets.token_urlsafe(12)
    account = {"link": link, "username": username, "password": password}
    token = Api(root)("POST", "accounts/", account)["token"]
    print(f"Created the account {username}, with the password {password}")
    return Api(root, token)


def draw(grade, number):
    content = io.BytesIO()
    Image.new("L", (320 + number, 240), 60 * (grade - 1)).save(content, "PNG")
    return content.getvalue()


def look_at(image):
    return round(ImageStat.Stat(Image.open(io.BytesIO(image))).mean[0] / 60) + 1


def build(admin):
    job = admin("POST", "jobs/", {"slug": "lightness", "spec": SPEC})
    files = [("files", (f"{n:02}.png", draw(n % 5 + 1, n))) for n in range(13)]
    run = admin.finish(admin("POST", "jobs/lightness/imports/", fields=files))
    print(f"Imported {run['result']['added']} units")
    for unit in list(admin.every("jobs/lightness/units/"))[:5]:
        grade = look_at(admin("GET", unit["image_url"]))
        answer = {"accepted": [grade], "reason": f"It is {GRADES[grade - 1].lower()}."}
        admin("PUT", unit["gold_url"], {"answers": {"light": answer}})
    admin("POST", "jobs/lightness/launch/")
    return job["join_token"]


def join(root, join_token):
    return Api(root, Api(root)("POST", f"join/{join_token}/", {"consent": True})["token"])


def rate(contributor, slips=0):
    """Work until there is no page, contesting any miss. Returns why the work ended."""
    while page := (dealt := contributor("POST", "work/pages/"))["page"]:
        answers = {}
        for unit in page["units"]:
            grade = look_at(contributor("GET", unit["image"]))
            if slips:
                grade, slips = grade % 5 + 1, slips - 1
            answers[unit["key"]] = {"light": grade}
        sent = contributor("POST", page["url"], {"step": page["step"], "answers": answers})
        for miss in sent["misses"]:
            objection = {"key": miss["key"], "text": "My screen was dimmed."}
            contributor("POST", page["url"] + "contest/", objection)
    return dealt["exit"]


def main(link):
    root = link.partition("/welcome/")[0] + "/api/v1/"
    admin = create_account(root, link, "admin")
    join_token = build(admin)

    careful, unlucky = join(root, join_token), join(root, join_token)
    print("The first contributor ended with:", rate(careful))
    print("The second contributor ended with:", rate(unlucky, slips=1))
    for contest in admin.every("jobs/lightness/contests/?open=true"):
        effect = admin("POST", contest["url"], {"decision": "forgive"})
        print(f"Forgave “{contest['text']}”, which restored {len(effect['restored'])}")
    print("The second contributor came back and ended with:", rate(unlucky))

    invitation = admin("POST", "jobs/lightness/team/invitations/", {"role": "researcher"})
    researcher = create_account(root, invitation["link"], "researcher")
    print("The job is", researcher("GET", "jobs/lightness/progress/")["state"])
    export = researcher("POST", "jobs/lightness/exports/", {"format": "aggregated"})
    print(researcher("GET", researcher.finish(export)["download"]).decode("utf-8-sig"))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
