"""Where what has been built is kept."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if folder := os.environ.get("SEGBENCH_CACHE"):
        return Path(folder)
    import platformdirs

    return Path(platformdirs.user_cache_dir("segbench", appauthor=False))
