from pathlib import Path

from annotation.errors import Refusal
from annotation.intake.images import store_picture
from annotation.models import Picture
from annotation.questionnaire.spec import Spec


def store_examples(spec: Spec, folder: Path) -> Spec:
    """Store the example images that a spec names by path, and name them by digest instead."""

    def digest(name: str) -> str:
        if Picture.objects.filter(pk=name).exists():
            return name
        try:
            return store_picture((folder / name).read_bytes()).digest
        except (OSError, Refusal) as error:
            raise Refusal(f"examples: {name}: {getattr(error, 'strerror', error)}") from error

    examples = {
        question: {code: tuple(map(digest, names)) for code, names in options.items()}
        for question, options in spec.examples.items()
    }
    return spec.model_copy(update={"examples": examples})
