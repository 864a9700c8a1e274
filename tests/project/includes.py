"""A room of the harness includes only itself and the rooms above it; the ECS and the examples include none."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ROOMS = ["base", "state", "scenario", "trace", "logs", "result", "subject", "run", "locate", "checks", "suite",
         "report", "cli", "capi", "shim"]
LIBRARIES = ("google/", "fmt/", "nlohmann/", "toml++/", "CLI/", "xxhash", "zstd", "re2/", "rapidjson/", "utf8proc",
             "fast_float/")
ECS_HEADERS = {path.relative_to(ROOT / "ecs/include").as_posix() for path in (ROOT / "ecs/include").rglob("*.hpp")}


def objection(source: str, header: str) -> str | None:
    room = header.split("/")[0]
    is_public_user = source.startswith(("ecs/", "scenarios/", "harness/include/", "harness/subject/ecs/"))
    if is_public_user and (room in ROOMS and "/" in header or header.startswith(LIBRARIES)):
        return "only public headers may be used here"
    if source.startswith("ecs/") and room == "sametick" and header not in ECS_HEADERS:
        return "the ECS knows nothing of the harness"
    if is_public_user:
        return None
    if header in ECS_HEADERS:
        return "only the adapter includes the ECS"
    if room in ROOMS and ROOMS.index(room) > ROOMS.index(source.split("/")[1]):
        return "that room lies below this one"
    return None


def main() -> int:
    assert objection("harness/state/a.cpp", "trace/trace.hpp") and objection("ecs/src/a.cpp", "base/text.hpp")
    assert objection("harness/run/a.cpp", "sametick/ecs.hpp") and not objection("harness/run/a.cpp", "base/text.hpp")
    problems = []
    for folder in ("ecs", "harness", "scenarios"):
        for path in sorted((ROOT / folder).rglob("*.[ch]*")):
            if path.suffix not in (".c", ".h", ".cpp", ".hpp"):
                continue
            source = path.relative_to(ROOT).as_posix()
            for header in re.findall(r'^#\s*include\s*[<"]([^>"]+)', path.read_text(), re.MULTILINE):
                if reason := objection(source, header):
                    problems.append(f"{source} includes {header}: {reason}")
    print("\n".join(problems))
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
