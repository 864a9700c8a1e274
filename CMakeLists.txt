cmake_minimum_required(VERSION 3.25)
project(sametick VERSION 1.0.0 LANGUAGES C CXX
  DESCRIPTION "Determinism and replay verification for lockstep and rollback simulations")

option(SAMETICK_HARNESS "Build the harness. Without it only sametick::ecs is built, with no dependency" ON)
option(SAMETICK_EXAMPLES "Build the tool with its example simulations" ${PROJECT_IS_TOP_LEVEL})
option(SAMETICK_TESTS "Build the tests, the fault corpus and the benchmarks" OFF)
option(SAMETICK_WERROR "Treat warnings as errors" OFF)

include(scripts/cmake/Targets.cmake)

add_subdirectory(ecs)
if(SAMETICK_HARNESS)
  include(scripts/cmake/Dependencies.cmake)
  add_subdirectory(harness)
  if(SAMETICK_EXAMPLES)
    add_subdirectory(scenarios)
  endif()
endif()
if(SAMETICK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
