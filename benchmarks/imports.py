"""What importing costs beyond the work that no importer can avoid, and how it grows.

Images: `add_units` on a folder of JPEGs, against a pool of processes that only decodes each file,
resizes it to the same two sizes and encodes those, in memory. Small images are the harder case,
as they leave more of the time to hashing, files and the database.

Rows: `add_units` on tables of two lengths, whose rows share a hundred images. The time that the
command takes to start flatters their ratio, so a second ratio leaves out what one row takes.
"""

import argparse
import io
import os
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.harness import Installation, installation, write_tables

# Longest side and JPEG quality of a rendition and a thumbnail.
OUTPUTS = ((1600, 90, Image.Resampling.LANCZOS), (360, 80, Image.Resampling.BICUBIC))
IMAGES_TARGET = 2
ROWS_TARGET = 12


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float = 0

    def __str__(self) -> str:
        memory = f", {self.megabytes:.0f} MB at most" if self.megabytes else ""
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU{memory})"


def draw_jpeg(path: Path, size: tuple[int, int]) -> None:
    """Patches of colour with grain, so that it compresses about as a photo does."""
    rng = np.random.default_rng(int(path.stem))
    patches = Image.fromarray(rng.integers(0, 256, (6, 8, 3), dtype=np.uint8))
    grain = Image.fromarray(rng.integers(0, 256, (size[1] // 2, size[0] // 2), dtype=np.uint8))
    layers = patches.resize(size, Image.Resampling.BILINEAR), grain.resize(size, 0).convert("RGB")
    Image.blend(*layers, 0.1).save(path, quality=85)


def convert(path: Path) -> None:
    with Image.open(path) as image:
        for side, quality, resampling in OUTPUTS:
            image.thumbnail((side, side), resampling)
            image.save(io.BytesIO(), "JPEG", quality=quality)


def bare_cost(paths: list[Path]) -> Cost:
    began, before = time.perf_counter(), os.times()
    with ProcessPoolExecutor() as pool:
        list(pool.map(convert, paths, chunksize=20))
    after = os.times()
    cpu = sum(after[:4]) - sum(before[:4])
    return Cost(time.perf_counter() - began, cpu)


def import_cost(site: Installation, job: str, path: Path, units: int) -> Cost:
    site.run("create_job", job, "--preset=beauty")
    began = time.perf_counter()
    _, status, usage = os.wait4(site.start("add_units", job, path).pid, 0)
    seconds = time.perf_counter() - began
    if status or f"Added {units:,} unit" not in site.log.read_text():
        raise SystemExit(f"The import failed:\n{site.log.read_text()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure_images(count: int, size: tuple[int, int]) -> None:
    with installation() as site:
        (folder := site.folder / "photos").mkdir()
        paths = [folder / f"{number}.jpg" for number in range(count)]
        with ProcessPoolExecutor() as pool:
            list(pool.map(draw_jpeg, paths, [size] * count, chunksize=20))
        bare, ours = bare_cost(paths), import_cost(site, "images", folder, count)
    print(f"{count:,} JPEGs of {size[0]} x {size[1]} on {os.cpu_count()} cores")
    print(f"  decoding, resizing and encoding: {bare}\n  add_units: {ours}")
    ratios = ours.seconds / bare.seconds, ours.cpu_seconds / bare.cpu_seconds
    print(f"  {ratios[0]:.2f} times as long (CPU: {ratios[1]:.2f}); target {IMAGES_TARGET} at most")


def measure_rows(count: int) -> None:
    costs = []
    for rows in (1, count // 10, count):
        with installation() as site:
            table, _ = write_tables(site.folder / "table", rows, 0)
            costs.append(import_cost(site, "rows", table, rows))
        print(f"Table of {rows:,}: {costs[-1]}", flush=True)
    start, short, long = costs
    for label, fixed in (("as long", Cost(0, 0)), ("as long without the start", start)):
        wall = (long.seconds - fixed.seconds) / (short.seconds - fixed.seconds)
        cpu = (long.cpu_seconds - fixed.cpu_seconds) / (short.cpu_seconds - fixed.cpu_seconds)
        print(f"  {wall:.1f} times {label} (CPU: {cpu:.1f}); target {ROWS_TARGET} at most")
    print(f"  {long.megabytes / short.megabytes:.2f} times the memory; target flat")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=int, default=10_000, help="0 skips this part")
    parser.add_argument("--size", type=int, nargs=2, default=(640, 480), metavar=("WIDE", "HIGH"))
    parser.add_argument("--rows", type=int, default=100_000, help="0 skips this part")
    options = parser.parse_args()
    if options.images:
        measure_images(options.images, tuple(options.size))
    if options.rows:
        measure_rows(options.rows)


if __name__ == "__main__":
    main()
