"""A folder of the harness includes only itself and the folders above it; the ECS and the examples include none."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ["base", "state", "scenario", "trace", "recorder", "process", "shim", "protocol", "child", "scenario_file",
           "logs", "compare", "symbols", "launch", "explain", "checks", "origins", "commands",
           "report", "cli", "tool"]
LIBRARIES = ("google/", "fmt/", "nlohmann/", "toml++/", "CLI/", "xxhash", "zstd", "re2/", "rapidjson/", "utf8proc",
             "fast_float/")
IN_GAME_LIBRARIES = ("fmt/", "xxhash", "zstd", "fast_float/")
ECS_HEADERS = {path.relative_to(ROOT / "ecs/include").as_posix() for path in (ROOT / "ecs/include").rglob("*.hpp")}


def objection(source: str, header: str) -> str | None:
    folder = header.split("/")[0] if "/" in header else ""
    is_public_user = source.startswith(("ecs/", "scenarios/", "harness/include/", "harness/child/ecs/"))
    if is_public_user and (folder in FOLDERS and "/" in header or header.startswith(LIBRARIES)):
        return "only public headers may be used here"
    if source.startswith("ecs/") and folder == "sametick" and header not in ECS_HEADERS:
        return "the ECS knows nothing of the harness"
    if is_public_user:
        return None
    if header in ECS_HEADERS:
        return "only the adapter includes the ECS"
    if folder in FOLDERS and FOLDERS.index(folder) > FOLDERS.index(source.split("/")[1]):
        return "that folder lies below this one"
    is_in_game = FOLDERS.index(source.split("/")[1]) <= FOLDERS.index("child")
    if is_in_game and header.startswith(LIBRARIES) and not header.startswith(IN_GAME_LIBRARIES):
        return "this is linked into games, which may have another version of that library"
    if folder == "child" and not is_in_game:
        return "the tool runs no simulation in its own process"
    return None


def main() -> int:
    assert objection("harness/state/a.cpp", "trace/trace.hpp") and objection("ecs/src/a.cpp", "base/text.hpp")
    assert objection("harness/launch/a.cpp", "sametick/ecs.hpp")
    assert not objection("harness/launch/a.cpp", "base/text.hpp")
    assert objection("harness/child/a.cpp", "toml++/toml.h") and objection("harness/cli/a.cpp", "child/match.hpp")
    problems = []
    for top in ("ecs", "harness", "scenarios"):
        for path in sorted((ROOT / top).rglob("*.[ch]*")):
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
