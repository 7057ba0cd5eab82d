"""Writing a file so that a failure leaves the earlier one whole."""

import os
import uuid
from pathlib import Path

FilePath = str | os.PathLike[str]


def write_whole(path: FilePath, content: bytes) -> None:
    target = Path(path).resolve()
    if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
        target.write_bytes(content)
        return
    draft = target.with_name(f".evenly-{uuid.uuid4().hex}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
