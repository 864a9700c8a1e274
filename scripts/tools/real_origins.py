"""Runs the engines that scripts/real-origins built, and holds their findings to the known variables."""
import json
import resource
import subprocess
import sys
from pathlib import Path


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def is_named(work: Path, scenario: str, check: str, wanted: str, flags: list[str]) -> bool:
    began = cpu_seconds()
    command = [str(work / "engines"), "verify", f"scenarios/engines/{scenario}.toml", "--checks", check,
               "--artifacts", str(work / "kept"), "--json", *flags]
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)["scenarios"][0]
    origins = [origin for each in result.get("checks", []) for origin in each.get("origins", [])]
    print(f"{scenario}, `{check}`: {cpu_seconds() - began:.1f} CPU-seconds {result.get('error', '')}")
    for origin in origins:
        print("  " + origin.get("variable", "?"))
        for place in origin["places"]:
            print(f"    {place['role']} at {Path(place.get('file', '?')).name}:{place.get('line', 0)}")
    return any(origin["proved"] and wanted in origin.get("variable", "") for origin in origins)


def main() -> int:
    work = Path(sys.argv[1])
    core = ["--set", f"core={work}/libretro-nestopia/libretro/nestopia_libretro.so"]
    named = [is_named(work, "box2d-restore", "restore", "m_contact", []),
             is_named(work, "nestopia-turbo", "restore", "tstate", core),
             is_named(work, "nestopia-savestate", "memory", "::", core)]
    print(f"{named.count(True)} of {len(named)} faults have their variables named")
    return 0 if all(named) else 1


if __name__ == "__main__":
    sys.exit(main())
