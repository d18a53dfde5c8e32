import secrets
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage

UNFINISHED = ".unfinished"


class AtomicStorage(FileSystemStorage):
    """As in S3, a file appears whole or not at all, and saving under its name replaces it."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: File) -> str:
        path = Path(self.path(name))
        draft = path.with_name(f"{secrets.token_hex(8)}{UNFINISHED}")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.writelines(content.chunks())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        return name
