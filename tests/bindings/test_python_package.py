"""The package works from a wheel and from an installation, without the build folder."""

import os
import sys
from pathlib import Path

from support import ROOT, run

BUILD = os.environ["SAMETICK_BUILD_DIR"]


def assert_works_from(folder: Path) -> None:
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    maps = run(sys.executable, "-c", "import sametick; print(open('/proc/self/maps').read())", env=environment).stdout
    assert "libsametick.so" in maps and BUILD not in maps
    command = [sys.executable, "colony.py", "verify", "colony.toml", "--ticks", 5, "--checks", "entropy"]
    assert "1 passed" in run(*command, env=environment).stdout


def test_pip_installs_it_offline(tmp_path: Path) -> None:
    is_from_source = bool(os.environ.get("SAMETICK_THOROUGH"))
    setting = [] if is_from_source else ["--config-settings", f"build-dir={BUILD}"]
    run(sys.executable, "-m", "pip", "install", "--no-index", "--target", "site", *setting, ROOT)
    assert_works_from(tmp_path / "site")


def test_cmake_installs_it(tmp_path: Path) -> None:
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "prefix")
    assert_works_from(tmp_path / "prefix/lib/python3/dist-packages")
