"""The scorer's speed and memory, or with --data or --wikiart its accuracy."""

import argparse
import io
import itertools
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import joblib
import numpy as np
from PIL import Image, ImageEnhance
from scipy import ndimage
from skimage import color, data, feature, transform

from benchmarks.harness import Installation, installation
from scoring.features import extractors
from scoring.features.extractors import PaperExtractor

IMAGE_MODEL = os.environ.get("BEHOLDER_IMAGE_MODEL") or "google/siglip2-base-patch16-224"
PAPERS_COLLECTION = 9_000_000
# Folder, question, group column, and the targets of the paper's scorer and the pretrained one.
STUDIES = (
    ("oasis-beauty", "beauty", "theme", 0.32, 0.86),
    ("biq2021", "quality", "", 0.47, 0.84),
)
TITLE_TARGET = 0.85


def sample_photos(count: int, size: tuple[int, int] = (500, 400)) -> list[bytes]:
    """Crops of scikit-image's sample photos as JPEG, each more colourful than the last."""
    photos = [data.astronaut(), data.coffee(), data.chelsea(), data.rocket()]
    random, files = np.random.default_rng(0), []
    for place in range(count):
        photo = Image.fromarray(photos[place % len(photos)])
        left, top, right, bottom = random.uniform(0, 0.25, 4) * (photo.size * 2)
        crop = photo.resize(size, box=(left, top, photo.width - right, photo.height - bottom))
        encoded = io.BytesIO()
        ImageEnhance.Color(crop).enhance(0.1 + 1.4 * place / count).save(
            encoded, "JPEG", quality=85
        )
        files.append(encoded.getvalue())
    return files


def plain_features(content: bytes) -> list[float]:
    """The 47 features as scikit-image gives them with no tuning."""
    rgb = np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))
    hsv, grey = color.rgb2hsv(rgb), color.rgb2gray(rgb)
    height, width = grey.shape
    means = hsv.mean(axis=(0, 1))
    centre = hsv[height // 3 : 2 * height // 3, width // 3 : 2 * width // 3].mean(axis=(0, 1))
    emotions = np.array([[0.22, 0.69], [0.60, -0.31], [0.32, 0.76]]) @ means[1:]
    shares = [np.histogram(hsv[..., n], k, (0, 1))[0] / grey.size for n, k in enumerate((12, 5, 3))]
    square = transform.resize(grey, (256, 256))
    asymmetry = np.linalg.norm(feature.hog(square[:, :128]) - feature.hog(square[:, :127:-1]))
    spectrum = np.fft.fft2(transform.resize(square, (63, 63)))
    amplitude = np.log1p(np.abs(spectrum))
    residual = np.exp(amplitude - ndimage.uniform_filter(amplitude, 3) + 1j * np.angle(spectrum))
    saliency = ndimage.gaussian_filter(np.abs(np.fft.ifft2(residual)) ** 2, 2.5)
    pairs = feature.graycomatrix((grey * 255).astype(np.uint8), [1], [0, np.pi / 2], symmetric=True)
    texture = ("entropy", "ASM", "homogeneity", "contrast")
    return [
        np.ptp(grey) / (grey.mean() + 1e-9), *means, *centre, *emotions, *np.concatenate(shares),
        *map(np.std, shares), asymmetry, *saliency.reshape(3, 21, 3, 21).mean(axis=(1, 3)).ravel(),
        *(feature.graycoprops(pairs, name).mean() for name in texture),
    ]  # fmt: skip


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    began = clock()
    work()
    return clock() - began


def time_extraction(files: list[bytes]) -> None:
    def decode() -> None:
        for content in files:
            Image.open(io.BytesIO(content)).load()

    alone, few = PaperExtractor(cores=1), files[:: max(1, len(files) // 10)]
    rounds = [
        (
            seconds(decode) / len(files),
            seconds(lambda: alone.extract(files)) / len(files),
            seconds(lambda: [*map(plain_features, few)]) / len(few),
        )
        for _ in range(3)
    ]
    decoding, ours, plain = 1000 * np.min(rounds, axis=0)
    print(f"CPU ms an image: decoding {decoding:.2f}, extraction {ours:.2f}, plain {plain:.0f}")
    print(f"  extraction over decoding: {ours / decoding:.2f} (target: at most 2.5)")
    print(f"  plain scikit-image over extraction: {plain / ours:.0f} (target: at least 40)")


def time_cores(files: list[bytes]) -> None:
    batch = list(itertools.islice(itertools.cycle(files), PaperExtractor.batch))

    def rate(cores: int) -> float:
        extract = PaperExtractor(cores).extract
        return len(batch) / min(seconds(lambda: extract(batch), time.monotonic) for _ in range(3))

    one, two = rate(1), rate(2)
    print(f"Images a second: {one:.0f} on one core, {two:.0f} on two")
    print(f"  two over one: {two / one:.2f} (target: at least 1.7)")


def time_pretrained(files: list[bytes]) -> None:
    if not extractors.deep_is_installed():
        print("Pretrained scorer: not run, as the deep extra is not installed")
        return
    encoder = extractors.load_extractor(extractors.IMAGE + IMAGE_MODEL)
    batch = files[: encoder.batch]
    taken = min(seconds(lambda: encoder.extract(batch), time.monotonic) for _ in range(3))
    print(f"Pretrained scorer: {for_the_paper(len(batch) / taken)}")


def time_command(files: list[bytes], count: int) -> None:
    """The whole `score` command, on a tenth as many images and on all of them."""
    small = sample_photos(100, (128, 96))
    with installation(IMAGE_MODEL="off", TEXT_MODEL="off") as site:
        units = write_images(site.folder / "units", small, len(small))
        labels = [f"{n}.jpg,{1 + 5 * n // len(small)}\n" for n in range(len(small))]
        (site.folder / "labels.csv").write_text("item,beauty\n" + "".join(labels))
        learn(site, "study", site.folder / "labels.csv", units, "beauty")

        taken, _ = run_score(site, write_images(site.folder / "photos", files, count // 10))
        print(f"`score` on {joblib.cpu_count()} cores: {for_the_paper(count // 10 / taken)}")
        peaks = [
            run_score(site, write_images(site.folder / f"small-{size}", small, size))[1]
            for size in (count // 10, count)
        ]
    print(f"Peak memory: {peaks[0]:.0f} MB for {count // 10:,} small images")
    print(f"  {peaks[1]:.0f} MB for {count:,}: {peaks[1] / peaks[0]:.2f} times (target: flat)")


def write_images(folder: Path, files: list[bytes], count: int) -> Path:
    """Bytes after a JPEG's end make every file new to the feature store."""
    folder.mkdir()
    for place in range(count):
        content = files[place % len(files)] + f"{folder.name} {place}".encode()
        (folder / f"{place}.jpg").write_bytes(content)
    (folder / "images.csv").write_text("image\n" + "".join(f"{n}.jpg\n" for n in range(count)))
    return folder / "images.csv"


def run_score(site: Installation, table: Path) -> tuple[float, float]:
    """Seconds, and the peak memory of the largest process in MB."""
    output, began = table.with_name("scores.csv"), time.monotonic()
    process = site.start("score", "study", table, "--output", output)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode, taken = status, time.monotonic() - began
    if status or len(output.read_bytes().splitlines()) != len(table.read_bytes().splitlines()):
        raise RuntimeError(f"score failed:\n{site.log.read_text()}")
    return taken, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def for_the_paper(rate: float) -> str:
    hours = PAPERS_COLLECTION / rate / 3600
    time_taken = f"{hours:.1f} hours" if hours < 48 else f"{hours / 24:.1f} days"
    return f"{rate:.1f} images a second, so {time_taken} for the paper's 9 million"


def learn(site: Installation, job: str, labels: Path, units: Path, name: str, by: str = "") -> str:
    site.run("import_judgments", job, labels, "--format=table", f"--question={name}:scale")
    site.run("add_units", job, units)
    return site.run("train", job, f"--group-by={by}")


def held_out_figure(printed: str) -> float:
    return float(re.findall(r"held-out [A-Za-z ]+ (-?[\d.]+)", printed)[0])


def accuracy(folder: Path | None, wikiart: Path | None) -> Iterator[str]:
    with installation() as site:
        for name, question, by, of_paper, pretrained in STUDIES if folder else ():
            study = Path(str(folder), name)
            yield learn(site, name, study / "judgments.csv", study / "units.csv", question, by)
            yield f"  Targets: {of_paper} for the paper's features, {pretrained} pretrained\n"
        if wikiart:
            site.run("import_judgments", "art", wikiart, "--format=wikiart")
            yield site.run("train", "art", "--question=title_emotions")
            yield f"  Target: {TITLE_TARGET} pretrained\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=Path, help="time these JPEGs instead of sample crops")
    parser.add_argument(
        "--images", type=int, default=100_000, help="how many `score` gets; 0 skips the command"
    )
    parser.add_argument("--data", type=Path, help="a folder with oasis-beauty and biq2021")
    parser.add_argument("--wikiart", type=Path, help="the WikiArt Emotions zip")
    options = parser.parse_args()
    if options.data or options.wikiart:
        for lines in accuracy(options.data, options.wikiart):
            print(lines, end="", flush=True)
        return
    paths = sorted(options.photos.rglob("*.jpg"))[:200] if options.photos else []
    if options.photos and not paths:
        parser.error(f"{options.photos} holds no .jpg files")
    files = [path.read_bytes() for path in paths] or sample_photos(200)
    time_extraction(files)
    time_cores(files)
    if options.images:
        time_command(files, options.images)
    time_pretrained(files)


if __name__ == "__main__":
    main()
