"""Installing needs no compiler on any platform that the README names. Needs the network."""

import sys

import pytest

from tests.packaging.environments import uv_install
from tools.notebook import ROOT

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
PLATFORMS = {
    "x86_64-manylinux_2_28": PYTHONS,
    "aarch64-manylinux_2_28": PYTHONS,
    "x86_64-apple-darwin": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-pc-windows-msvc": PYTHONS,
    "aarch64-pc-windows-msvc": PYTHONS[1:],  # PyYAML has no wheel for 3.11 there.
}


def find_wheels(platform, python, requirements, folder):
    """Fails unless every package has one. Nothing is installed."""
    target = ["--python-platform", platform, "--python-version", python, "--target", folder]
    only_look = ["--dry-run", "--no-deps", "--no-config", "--only-binary=:all:"]
    uv_install(sys.executable, *target, *only_look, "--requirement", requirements, cwd=folder)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_locked_package_has_a_wheel(platform, tmp_path, monkeypatch):
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "13.0")
    for python in PLATFORMS[platform]:
        find_wheels(platform, python, ROOT / "requirements.lock", tmp_path)


def test_a_package_with_no_wheel_for_the_platform_is_noticed(tmp_path):
    (tmp_path / "lock").write_text("argon2-cffi-bindings==26.2.0")
    with pytest.raises(AssertionError, match="no usable wheels"):
        find_wheels("x86_64-apple-darwin", "3.13", "lock", tmp_path)
