"""What pip calls to build the package (PEP 517). It needs no other package, so it works offline too.

The wheel holds the library, the shim and the tool, and uses the system's libraries that they were linked with.
"""

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BINARIES = ("libsametick.so", "libsametick-shim.so", "sametick-tool")
SOURCES = ("pyproject.toml", "CMakeLists.txt", "README.md", "ecs", "harness", "scripts/cmake")
VERSION = re.findall(r"project\(sametick VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text(encoding="utf-8"))[0]
METADATA = f"""Metadata-Version: 2.1
Name: sametick
Version: {VERSION}
Summary: Determinism and replay verification for simulations and Gymnasium environments
Requires-Python: >=3.10
"""


def _build_binaries(build: Path) -> None:
    options = ["-DCMAKE_BUILD_TYPE=Release", "-DSAMETICK_EXAMPLES=OFF", "-DSAMETICK_INSTALL=OFF"]
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    try:
        subprocess.run(["cmake", "-S", ROOT, "-B", build, *options], check=True)
        subprocess.run(["cmake", "--build", build, "--target", "sametick_c", "--parallel", jobs], check=True)
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"{error}\nsametick needs CMake, a C++ compiler and the libraries in docs/install.md")


def build_wheel(
    wheel_directory: str, config_settings: dict[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    """With the setting build-dir=DIR, takes the binaries from that finished build."""
    files = {f"sametick/{file.name}": file.read_bytes() for file in Path(__file__).parent.glob("sametick/*.py*")}
    files["sametick/py.typed"] = b""
    files["sametick/library-path"] = b"lib/libsametick.so\n"
    with tempfile.TemporaryDirectory() as scratch:
        build = Path((config_settings or {}).get("build-dir", scratch))
        if build == Path(scratch):
            _build_binaries(build)
        for name in BINARIES:
            if "shim" not in name or (build / "lib" / name).exists():  # Only glibc has a shim.
                files[f"sametick/lib/{name}"] = (build / "lib" / name).read_bytes()

    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"sametick-{VERSION}.dist-info"
    files[f"{info}/METADATA"] = METADATA.encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: sametick\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    digests = {name: base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode() for name, data in files.items()}
    record = [f"{name},sha256={digests[name].rstrip('=')},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()

    wheel = f"sametick-{VERSION}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory) / wheel, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if "/lib/" in name else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    name = f"sametick-{VERSION}"
    with tarfile.open(Path(sdist_directory) / f"{name}.tar.gz", "w:gz") as archive:
        for source in SOURCES:
            archive.add(ROOT / source, f"{name}/{source}", filter=lambda e: None if "__pycache__" in e.name else e)
        with tempfile.TemporaryDirectory() as scratch:
            (Path(scratch) / "PKG-INFO").write_text(METADATA, encoding="utf-8")
            archive.add(Path(scratch) / "PKG-INFO", f"{name}/PKG-INFO")
    return f"{name}.tar.gz"
