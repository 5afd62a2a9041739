"""Writing a PDF's attachments to a folder."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from msa5.files import make_folder, read_bytes, write_whole
from msa5.text.errors import OutputError
from msa5.text.messages import msg


def extract(attachments: Mapping[str, bytes], folder: Path) -> list[Path]:
    """Write all the files or, if one would replace a different file, none."""
    files = {folder / _plain_name(name): content for name, content in attachments.items()}
    for path, content in files.items():
        if path.exists() and read_bytes(path) != content:
            raise OutputError(msg("{file} exists and is not overwritten. Choose an empty folder.", file=path))
    make_folder(folder)
    for path, content in files.items():
        write_whole(path, content)
    return list(files)


def _plain_name(name: str) -> str:
    """A name from a foreign PDF must not lead out of the folder, or hide its file."""
    return re.sub(r"^\W|[^\w.-]", "_", name or "_")
