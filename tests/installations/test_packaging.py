"""What is installed, with nothing of the checkout in reach, runs the demo from another folder."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from benchmarks.harness import free_port, join_path, wait_until
from benchmarks.rater import Rater

pytestmark = pytest.mark.slow

PROJECT = Path(__file__).parents[2]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo(source, tmp_path):
    uv = shutil.which("uv") or pytest.skip("uv is not installed")
    ours = ("BEHOLDER_", "DJANGO_", "PYTHONPATH", "VIRTUAL_ENV")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    env["BEHOLDER_DATA_DIR"] = str(tmp_path / "data")

    def run(*command):
        subprocess.run(command, cwd=tmp_path, env=env, check=True)

    package = f"git+{PROJECT.as_uri()}"
    if source == "wheel":
        run(uv, "build", "--quiet", "--wheel", "--out-dir", "dist", PROJECT)
        [package] = tmp_path.glob("dist/*.whl")
    run(uv, "venv", "--quiet", ".venv")
    run(uv, "pip", "install", "--quiet", "--constraint", PROJECT / "constraints.txt", package)
    (tmp_path / "analysis.py").write_text("raise SystemExit('A file of the user was imported.')")

    port, log = free_port(), tmp_path / "log"
    with log.open("w") as output:
        command = [tmp_path / ".venv/bin/beholder", "demo", f"--port={port}"]
        demo = subprocess.Popen(command, cwd=tmp_path, env=env, stdout=output, stderr=output)
    try:
        wait_until(lambda: demo.poll() is not None or "Ctrl-C" in log.read_text(), "the demo")
        assert demo.poll() is None, log.read_text()
        visitor = Rater(port)
        visitor.join(join_path(log.read_text()))
        assets = re.findall(r'(?:src|href)="(/static/[^"]+|[^"]+/image/[^"]+)"', visitor.html)
        assert len(assets) > 8
        assert all(visitor.request(asset)[0] for asset in assets)
    finally:
        demo.send_signal(signal.SIGINT)
        demo.wait(60)
    assert "Traceback" not in log.read_text()
