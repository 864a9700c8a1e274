sametick_test(verdicts sametick_base nlohmann_json::nlohmann_json)

function(abacus_program name)
  add_executable(${name} abacus/abacus.c)
  sametick_target(${name} OPTIMIZE 0)
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE ${ARGN})
  target_link_libraries(${name} PRIVATE sametick::c Threads::Threads m)
  add_dependencies(test-verdicts ${name})
endfunction()

abacus_program(sametick-abacus)
abacus_program(sametick-abacus-next BEADS=2)
abacus_program(sametick-abacus-deaf DROPS_ARGUMENTS)
abacus_program(sametick-abacus-sanitized)
target_compile_options(sametick-abacus-sanitized PRIVATE -fsanitize=undefined -fsanitize-recover=all)
target_link_options(sametick-abacus-sanitized PRIVATE -fsanitize=undefined)

add_executable(sametick-abacus-tests abacus/no_arguments.cpp abacus/abacus.c)
sametick_target(sametick-abacus-tests OPTIMIZE 0)
target_compile_definitions(sametick-abacus-tests PRIVATE _GNU_SOURCE NO_MAIN)
target_link_libraries(sametick-abacus-tests PRIVATE sametick::c GTest::gtest m)
add_dependencies(test-verdicts sametick-abacus-tests)

# A game with libraries of its own, which it links statically and exports, so that they would replace ours.
add_executable(sametick-abacus-equipped abacus/own_libraries.cpp abacus/abacus.c)
sametick_target(sametick-abacus-equipped OPTIMIZE 0)
target_compile_definitions(sametick-abacus-equipped PRIVATE _GNU_SOURCE NO_MAIN)
target_link_libraries(sametick-abacus-equipped PRIVATE sametick::c fmt::fmt-header-only m
  -l:libprotobuf-lite.a -l:libzstd.a -l:libxxhash.a)
set_target_properties(sametick-abacus-equipped PROPERTIES ENABLE_EXPORTS ON)

add_library(abacus-plugin MODULE abacus/abacus.c)
sametick_target(abacus-plugin OPTIMIZE 0)
target_compile_definitions(abacus-plugin PRIVATE _GNU_SOURCE NO_MAIN)
target_link_libraries(abacus-plugin PRIVATE sametick::c m)
abacus_program(sametick-abacus-wandering WANDERS)
add_dependencies(test-verdicts sametick-abacus-equipped abacus-plugin)
