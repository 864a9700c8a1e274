#!/usr/bin/env bash
# Runs the manual's recipe for `git bisect` on a history whose commit 6 brings a fault: git_bisect_recipe.sh BUILD
# Commits 3 and 4 do not build, and lie in the middle, where git looks first.
set -euo pipefail
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 LC_ALL=C PATH="$1/bin:$PATH"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

printf 'simulation = "fleet"\nseed = 7\nticks = 100\n' >case.toml
sametick-fleet accept case.toml --checks repeat --force
git init -q repository
cd repository
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(game NONE)
add_custom_target(compile ALL COMMAND sh -n ${PROJECT_SOURCE_DIR}/game COMMAND cp ${PROJECT_SOURCE_DIR}/game game)
END
for commit in 0 1 2 3 4 5 6 7 8; do
  case $commit in
    3 | 4) change='(' ;;
    6 | 7 | 8) change=FLEET_GLITCH_TICK=30 ;;
    *) change= ;;
  esac
  printf '#!/bin/sh\n# %s\nexec env %s sametick-fleet "$@"\n' $commit "$change" >game
  chmod +x game
  git add -A
  git -c user.name=test -c user.email=test@example.invalid commit -qm "commit $commit"
done
git tag v1.0 HEAD~8
cmake -B build -G Ninja

git bisect start HEAD v1.0
git bisect run sh -c 'cmake --build build || exit 125; build/game verify ../case.toml --checks golden --golden-dir ../golden --git-bisect'

git bisect log | grep -E '# skip: .* commit 4$'
git bisect log | grep -E '# first bad commit: .* commit 6$'
