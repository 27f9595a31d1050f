"""pyproject.toml, the lock file and environment.yml each list the dependencies. They must agree."""

import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
DEPENDENCIES = PYPROJECT["project"]["dependencies"]


def test_lock_pins_every_dependency_within_its_range_and_leaves_pytorch_out():
    lines = (ROOT / "requirements.lock").read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if line and not line.startswith("#")]
    groups = [line for group in PYPROJECT["dependency-groups"].values() for line in group]
    for wanted in map(Requirement, DEPENDENCIES + groups):
        versions = [
            spec.version for p in pins if p.name == canonicalize_name(wanted.name) for spec in p.specifier
        ]
        assert versions and all(version in wanted.specifier for version in versions), wanted
    assert "torch" not in {pin.name for pin in pins}


def test_conda_environment_has_every_dependency_and_cupy_except_on_macos():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    *packages, for_pip = environment["dependencies"]
    assert {package.replace("matplotlib-base", "matplotlib") for package in packages} >= set(DEPENDENCIES)
    (cupy,) = [Requirement(line) for line in for_pip["pip"] if line.startswith("cupy")]
    assert cupy.marker.evaluate({"sys_platform": "linux"})
    assert not cupy.marker.evaluate({"sys_platform": "darwin"})
