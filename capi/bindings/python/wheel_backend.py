"""What pip builds the package with: meson-python, but for the name of the wheel.

meson-python takes any shared library inside a package for an extension module, and so tags the
wheel for one version of Python. evenly's library is loaded by ctypes and uses nothing of Python's,
so the tag py3-none-PLATFORM is true, and one wheel serves every version, free-threaded or not.
"""

import subprocess
import sys
from pathlib import Path
from typing import Any

import mesonpy


def build_wheel(wheel_directory: str, *arguments: Any, **keywords: Any) -> str:
    built = Path(wheel_directory, mesonpy.build_wheel(wheel_directory, *arguments, **keywords))
    retag = ["wheel", "tags", "--remove", "--python-tag=py3", "--abi-tag=none", str(built)]
    return subprocess.check_output([sys.executable, "-m", *retag], text=True).strip()


def __getattr__(hook: str) -> Any:
    """Every other hook is meson-python's own."""
    return getattr(mesonpy, hook)
