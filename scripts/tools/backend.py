"""Builds the wheel: make builds halo, hatchling packs it, and auditwheel adds the libraries that it links to."""

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling import build

build_sdist = build.build_sdist


def _run(module: str, *arguments: Any) -> None:
    subprocess.run([sys.executable, "-m", module, *arguments], check=True)


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> str:
    subprocess.run(["scripts/tools/packages.sh", "require", "build"], check=True)
    subprocess.run(
        ["make", f"-j{len(os.sched_getaffinity(0))}", "BUILD=build/wheel", "build/wheel/carried"], check=True
    )
    with tempfile.TemporaryDirectory() as folder:
        platform = sysconfig.get_platform().replace("-", "_")
        _run("wheel", "tags", "--remove", "--platform-tag", platform, Path(folder, build.build_wheel(folder)))
        _run("auditwheel", "repair", "--wheel-dir", Path(folder, "whole"), *Path(folder).glob("*.whl"))
        (wheel,) = Path(folder, "whole").iterdir()
        Path(wheel_directory, wheel.name).write_bytes(wheel.read_bytes())
        return wheel.name
