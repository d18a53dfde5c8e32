import json
import zipfile

import pytest

from benchmarks.crowd import ENDLESS, Crowd, judgments_per_unit
from benchmarks.harness import installation, wait_until
from benchmarks.rater import Rater
from benchmarks.stacks import new_database, stack

pytestmark = pytest.mark.slow

FORMATS = ("judgments", "aggregated")


def exports(site):
    return {name: site.export("study", name) for name in FORMATS}


def files(site):
    media = site.folder / "data/media"
    return {path.relative_to(media): path.read_bytes() for path in media.glob("*/??/*.jpg")}


def test_a_backup_under_load_restores_alike_on_both_databases(either_stack, postgres, tmp_path):
    backup = tmp_path / "backup.zip"
    with stack(either_stack) as system:
        source = system.site
        link = source.launch_beauty("study", units=1_500, gold=20, **ENDLESS)
        system.start()
        with Crowd(source, link, size=6, pause=0.1) as crowd:
            wait_until(lambda: len(crowd.acknowledged) > 30, "pages")
            before = crowd.acknowledged
            source.run("backup", backup)
        assert crowd.errors == []
        system.stop()
        final, pictures = source.export("study", "judgments"), files(source)
    assert backup.stat().st_mode & 0o077 == 0

    with (
        new_database(postgres) as url,
        installation() as one,
        installation(DATABASE_URL=url) as two,
    ):
        for site in (one, two):
            site.run("restore", backup)
            sent = site.query("SELECT token FROM annotation_page WHERE completed_at IS NOT NULL")
            assert before <= {token for (token,) in sent}
            # Counters and rows are of one moment.
            counted = site.query(
                "SELECT trusted_count, COUNT(*) FROM annotation_unit WHERE NOT is_gold GROUP BY 1"
            )
            assert dict(counted) == judgments_per_unit(site)
            assert files(site) == pictures
        restored = exports(one)
        assert exports(two) == restored
        assert 0 < len(restored["judgments"]) < len(final)
        assert restored["judgments"] == final[: len(restored["judgments"])]
        with two.serving():
            newcomer = Rater(two.port)
            newcomer.join(link)
            assert newcomer.send_step() == 8


def test_restoring_refuses_what_it_cannot_do_whole(tmp_path):
    backup, damaged, later = (tmp_path / name for name in ("backup.zip", "cut.zip", "later.zip"))
    with installation() as source, installation() as empty:
        source.launch_beauty("study", units=5, gold=10)
        source.run("backup", backup)
        damaged.write_bytes(backup.read_bytes()[:-200])
        with zipfile.ZipFile(backup) as archive, zipfile.ZipFile(later, "w") as changed:
            manifest = json.loads(archive.read("manifest.json"))
            manifest["migrations"].append(["annotation", "9999_future"])
            changed.writestr("manifest.json", json.dumps(manifest))
        for site, file, cause in (
            (source, backup, "already has jobs"),
            (empty, damaged, "is damaged"),
            (empty, later, "later version"),
        ):
            with pytest.raises(RuntimeError, match=cause):
                site.run("restore", file)
        assert empty.query("SELECT COUNT(*) FROM annotation_job") == [(0,)]
