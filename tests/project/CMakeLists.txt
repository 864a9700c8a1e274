find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME Project.IncludesRunOneWay COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/includes.py)
add_test(NAME Project.ScriptsAskForSudo COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/setup_test.py)
add_test(NAME Project.Toolchains COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/toolchains.py)
set_tests_properties(Project.Toolchains PROPERTIES
  ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};XXHASH_INCLUDE=${SAMETICK_XXHASH_INCLUDE}")

add_test(NAME Docs.Checker COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/docs_test.py)
add_test(NAME Docs.GitBisectRecipe COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/git_bisect_recipe.sh ${PROJECT_BINARY_DIR})
set_tests_properties(Docs.Checker Docs.GitBisectRecipe PROPERTIES LABELS docs TIMEOUT 300)

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
# These two need Gymnasium and .NET, so scripts/test-runtimes checks them.
list(REMOVE_ITEM pages docs/gymnasium.md docs/csharp.md)
# The pages' commands get the Python that runs the checker, and Debian's has pytest.
find_program(SAMETICK_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(page IN LISTS pages)
  add_test(NAME Docs.${page} COMMAND ${SAMETICK_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/docs.py ${page} ${PROJECT_BINARY_DIR})
  set_tests_properties(Docs.${page} PROPERTIES LABELS docs TIMEOUT 300)
endforeach()
