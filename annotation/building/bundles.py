"""A spec as it travels between installs: YAML, or a zip of the YAML and its example images."""

import io
import posixpath
import zlib
from typing import IO
from zipfile import BadZipFile, ZipFile

from django.core.files.storage import default_storage

from annotation import pictures
from annotation.errors import Refusal
from annotation.intake.images import read_limited, store_picture
from annotation.models import Job, Picture
from annotation.questionnaire.files import MAX_SPEC_BYTES, dump_spec, load_spec
from annotation.questionnaire.spec import Spec

MAX_BYTES = 200_000_000


def pack(job: Job) -> tuple[str, bytes]:
    """A file name and its content."""
    examples = Picture.objects.filter(pk__in=job.spec.example_pictures)
    if not examples:
        return f"{job.slug}.yaml", dump_spec(job.spec).encode()
    names = {picture.digest: f"examples/{picture}{picture.extension}" for picture in examples}
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr("spec.yaml", dump_spec(_rename(job.spec, names)))
        for picture in examples:
            with default_storage.open(pictures.original_name(picture)) as original:
                archive.writestr(names[picture.digest], original.read())
    return f"{job.slug}.zip", packed.getvalue()


def unpack(file: IO[bytes], name: str) -> Spec:
    """An uploaded spec. Its examples come from its zip, never from the server's folders."""
    if not name.lower().endswith(".zip"):
        return load_spec(file.read(MAX_SPEC_BYTES + 1), name)
    try:
        with ZipFile(file) as archive:
            return _read(archive, name)
    except (BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError) as error:
        raise Refusal(f"{name} cannot be read as a zip: {error}.") from error


def _read(archive: ZipFile, name: str) -> Spec:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise Refusal(f"{name} unpacks to more than {MAX_BYTES // 1_000_000} MB.")
    members = [m for m in archive.namelist() if not posixpath.basename(m).startswith(".")]
    specs = [member for member in members if member.lower().endswith((".yaml", ".yml"))]
    if len(specs) != 1:
        raise Refusal(f"{name} should hold one .yaml file, and holds {len(specs)}.")
    with archive.open(specs[0]) as file:
        spec = load_spec(file.read(MAX_SPEC_BYTES + 1), specs[0])
    digests = {}
    for example in sorted(spec.example_pictures):
        member = posixpath.normpath(posixpath.join(posixpath.dirname(specs[0]), example))
        if member not in members:
            raise Refusal(f"examples: {example} is not in {name}.")
        try:
            with archive.open(member) as file:
                digests[example] = store_picture(read_limited(file)).digest
        except Refusal as refusal:
            raise Refusal(f"examples: {example}: {refusal}") from refusal
    return _rename(spec, digests)


def _rename(spec: Spec, names: dict[str, str]) -> Spec:
    examples = {
        question: {code: tuple(names[name] for name in group) for code, group in options.items()}
        for question, options in spec.examples.items()
    }
    return spec.model_copy(update={"examples": examples})
