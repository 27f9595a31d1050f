"""Copies of a learner's files from before we changed them, where JupyterLab's file browser shows them."""

import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tensorlab.course.base.disk import BACKUPS, OUR_FOLDER, replacing, unused_path


def back_up(path: Path, folder: Path) -> Path:
    backup = unused_path(folder / BACKUPS / f"{path.stem}-{datetime.now():%Y%m%d-%H%M%S}{path.suffix}")
    with replacing(backup) as draft:
        shutil.copy2(path, draft)
    return backup


def uncover_backups(folder: Path) -> None:
    """Version 1.0.0 kept them in a hidden folder."""
    with suppress(OSError):
        for hidden in sorted((folder / OUR_FOLDER / "backups").glob("*.ipynb")):
            (folder / BACKUPS).mkdir(exist_ok=True)
            hidden.rename(unused_path(folder / BACKUPS / hidden.name))
