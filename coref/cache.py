"""The user's cache, where models are put once and whole."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from coref.errors import AnaphoraError


def cache_folder() -> Path:
    """`$QA_CACHE`, or this platform's usual place."""
    return Path(os.environ.get("QA_CACHE") or user_cache_path("anaphora-qa"))


def cached(name: str, build: Callable[[Path], None]) -> Path:
    """The folder of this name in the cache, which `build` fills if it is not there yet.

    The folder appears by one rename, so an interrupted build leaves nothing that looks finished, and a second
    process waits for the first.
    """
    folder = cache_folder() / "models" / name
    if folder.is_dir():
        return folder
    partial = folder.with_name(f"{name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{name}.lock")):
            if not folder.is_dir():
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                build(partial)
                partial.rename(folder)
    except AnaphoraError as error:
        raise AnaphoraError(
            f"{error} For all models at once, copy {folder.parent} from a machine that has run."
        ) from error
    except OSError as error:
        raise AnaphoraError(f"Cannot write {folder}: {error}. Set QA_CACHE to a folder that has room.") from error
    return folder
