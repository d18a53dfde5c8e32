"""Invented files in the layouts of the two releases and of CrowdFlower."""

import csv
import io
import shutil

import pytest

from analysis.imports.importing import import_judgments
from annotation.errors import Refusal
from tests.support.judgments import exported, imported, write_csv

pytestmark = pytest.mark.django_db

ART = "Art (image+title)"
INFO = "ID\tCategory\tArtist\tTitle\tYear\tImage URL\r\n" + "".join(
    f'w{n}\t{"Cubism,Realism" if n == 1 else "Baroque"}\tN. N.\t"Work {n} &amp; co\t1700\t\r\n'
    for n in range(1, 7)
)
CROWDFLOWER = """\
_unit_id,_created_at,_golden,_id,_missed,_started_at,_tainted,_channel,_trust,_worker_id,\
_country,_region,_city,_ip,pets,url,pets_gold,pets_gold_reason
1,7/9/2014 21:09:49,false,1,,7/9/2014 21:00:51,false,web,0.7143,11,BRA,27,Santos,192.0.2.1,"cat
dog",a.jpg,,
1,7/9/2014 21:10:00,false,2,,7/9/2014 21:00:52,false,web,1.0,12,ESP,,,192.0.2.2,dog,a.jpg,,
1,7/9/2014 21:11:00,false,3,,7/9/2014 21:00:53,true,web,0.5,13,ESP,,,192.0.2.3,cat,a.jpg,,
2,7/9/2014 21:09:49,true,4,true,7/9/2014 21:00:51,false,web,0.7143,11,BRA,,,,dog,b.jpg,cat,Whiskers
2,7/9/2014 21:10:00,true,5,,7/9/2014 21:00:52,false,web,1.0,12,ESP,,,,cat,b.jpg,cat,Whiskers
"""


def page(worker, ticked="fear", typed="", face_body="face\r\nbody", rating=1):
    """The arguments are the answers on w1, which each step shows in another place."""
    row = {"Worker ID": worker}
    for shift, step in enumerate(("ImageOnly", "TitleOnly", ART)):
        for place in range(5):
            work = f"w{(place + shift) % 5 + 1}"
            cells = {"ID": work, "Emotions": "love", "Other Emotions": ""}
            if step == ART:
                cells |= {"Is painting": "yes", "Face/body": "none", "Art rating": 0}
            if work == "w1":
                ours = {"Emotions": ticked, "Other Emotions": typed}
                ours |= {"Face/body": face_body, "Art rating": rating}
                cells = {field: ours.get(field, cell) for field, cell in cells.items()}
            row |= {f"{step} #{place + 1}: {field}": cell for field, cell in cells.items()}
    return row


def release(tmp_path, pages):
    folder = tmp_path / "WikiArt-Emotions"
    folder.mkdir()
    write_csv(folder / "WikiArt-annotations.csv", pages)
    (folder / "WikiArt-info.tsv").write_bytes(INFO.encode())
    return folder


@pytest.mark.parametrize("zipped", [False, True])
def test_wikiart_is_read_with_its_quirks_and_written_back(tmp_path, zipped):
    path = release(
        tmp_path,
        [
            page("a", "fear\r\ntrust"),
            page("a", "fear\r\nother", "awe", face_body="body"),
            page("b", "other", "N", face_body="body"),
            page("c", "other", "nuetral", face_body="face\r\nnone"),
            page("d", "other", "ol", face_body="none"),
            *[page("e", "fear\r\nother", "neutral", face_body="body")] * 2,
            page("f", "trust\r\nother", "none", rating=2),
        ],
    )
    if zipped:
        shutil.make_archive(path, "zip", tmp_path, path.name)
        path = path.with_suffix(".zip")

    job = import_judgments("wikiart", path, "wikiart").job

    assert (job.units.count(), job.judgments.count(), job.contributors.count()) == (5, 40, 6)
    shares, ag5 = exported(job, "wikiart", ".tsv")[0], exported(job, "wikiart", threshold=0.5)[0]
    assert list(shares.values())[:9] == [
        *("w1", "Modern Art,Post Renaissance Art", "Cubism,Realism", "N. N.", '"Work 1 & co'),
        *("1700", "yes", "body", "1.13"),
    ]
    assert list(shares)[9::20] == [f"{s}: agreeableness" for s in (ART, "ImageOnly", "TitleOnly")]
    emotions = [f"TitleOnly: {emotion}" for emotion in ("fear", "trust", "neutral", "love")]
    assert [shares[column] for column in emotions] == ["0.5", "0.25", "0.5", "0"]
    assert [ag5[column] for column in emotions] == ["1", "0", "0", "0"]


def test_a_fault_in_wikiart_is_named(tmp_path):
    path = release(tmp_path, [page("a"), page("b", "glee")])

    with pytest.raises(Refusal, match="csv, row 3, column ImageOnly: Emotions: “glee”"):
        import_judgments("wikiart", path, "wikiart")


def test_flickr_beauty_is_written_back_as_it_was():
    text = "#flickr_photo_id\tcategory\tbeauty_scores\n007\turban\t3,5,1\n8\tpeople\t4,4\n"

    job = imported(text, format="flickr-beauty")

    rows = exported(job, "flickr-beauty", ".tsv")
    assert ["\t".join(row) for row in [rows[0], *(r.values() for r in rows)]] == text.splitlines()
    with pytest.raises(Refusal, match="row 2, column beauty_scores: 6 is outside"):
        imported(text.replace("3,5,1", "3,6,1"), "other", "flickr-beauty")


def test_crowdflower_keeps_trust_taint_and_gold_and_drops_addresses():
    job = imported(CROWDFLOWER, format="crowdflower")

    full, (unit, gold) = exported(job, "crowdflower-full"), exported(job, "crowdflower-aggregated")

    assert list(full[0])[:14] == CROWDFLOWER.split(",")[:14]
    kept = ("_created_at", "_trust", "_country", "_city", "_ip", "pets", "url")
    assert [full[0][column] for column in kept] == [
        *("7/9/2014 21:09:49", "0.7143", "BRA", "", "", "cat\ndog", "a.jpg")
    ]
    assert [(row["_tainted"], row["_missed"]) for row in full[2:4]] == [
        ("true", ""),
        ("false", "true"),
    ]
    assert (unit["_trusted_judgments"], unit["pets"], unit["pets:confidence"]) == ("2", "dog", "1")
    assert (gold["_unit_state"], gold["pets:confidence"]) == ("golden", "0.5833")
    assert (gold["pets_gold"], gold["pets_gold_reason"]) == ("cat", "Whiskers")


def test_crowdflower_is_read_with_its_columns_moved_and_in_capitals():
    rows = csv.DictReader(io.StringIO(CROWDFLOWER))
    moved = [{c.upper() if c[0] == "_" else c: row[c] for c in reversed(row)} for row in rows]

    def report(content, slug):
        return exported(imported(content, slug, "crowdflower"), "crowdflower-aggregated")

    assert report(moved, "moved") == report(CROWDFLOWER, "clean")


@pytest.mark.parametrize("format", ["crowdflower", "wikiart", "flickr-beauty"])
def test_a_file_in_another_format_is_refused_by_name(format):
    with pytest.raises(Refusal, match=r"votes\.csv (is not|has none of)"):
        imported("item,worker,score\na,w,1\n", format=format)
