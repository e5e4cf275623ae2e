"""The programs and libraries that the wheel carries. It stands apart so that the command need not import NumPy."""

import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

# HALO_BUILD names a checkout's build in their place.
FOLDER = Path(os.environ.get("HALO_BUILD") or Path(__file__).with_name("halosas") / "lib").absolute()


def offer_driver() -> None:
    """Names PyPI's PoCL to the loader, on a machine that has no driver. Without a linker it would abort."""
    drivers = {file.stem for file in Path("/etc/OpenCL/vendors").glob("*.icd")}
    if any(name.startswith("OCL_ICD_") for name in os.environ) or drivers - {"mesa", "rusticl"}:  # mostly no device
        return
    owner = find_spec("pyopencl")
    for folder in (owner and shutil.which("ld") and owner.submodule_search_locations) or ():
        for driver in Path(folder, ".libs").glob("libpocl*.so"):
            os.environ["OCL_ICD_VENDORS"] = str(driver)


def main() -> None:
    offer_driver()
    os.environ["LUA_PATH_5_4"] = f"{FOLDER}/?.lua;{os.environ.get('LUA_PATH_5_4') or os.environ.get('LUA_PATH', ';')}"
    os.execv(FOLDER / "halo", [str(FOLDER / "halo"), *sys.argv[1:]])
