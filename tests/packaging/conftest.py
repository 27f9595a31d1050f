import shutil

import pytest

from tests.packaging.environments import CONTENT, run
from tools.notebook import ROOT

LEFTOVERS = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints", ".tensorlab")


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """The working tree as a repository of its own, so that changes not yet committed are tested too."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("tensorlab", *CONTENT):
        shutil.copytree(ROOT / name, folder / name, ignore=LEFTOVERS)
    for path in ROOT.iterdir():
        if path.is_file() and path.name != ".git":
            shutil.copy(path, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        run(*git, *arguments, cwd=folder)
    return folder
