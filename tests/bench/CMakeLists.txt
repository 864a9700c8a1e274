# scenarios/connecting has looked for EnTT.
find_package(benchmark CONFIG REQUIRED)
find_package(box2d CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/entt.cpp$")
add_executable(sametick-bench ${sources})
sametick_target(sametick-bench)
set_target_properties(sametick-bench PROPERTIES UNITY_BUILD OFF)
target_include_directories(sametick-bench PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/scenarios)
target_link_libraries(sametick-bench PRIVATE sametick::harness sametick_compare box2d::box2d benchmark::benchmark_main)
set_property(SOURCE arrays.cpp PROPERTY COMPILE_DEFINITIONS
  SAMETICK_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

if(SAMETICK_ENTT_INCLUDE)
  target_sources(sametick-bench PRIVATE entt.cpp)
  target_include_directories(sametick-bench SYSTEM PRIVATE ${SAMETICK_ENTT_INCLUDE})
  # EnTT is up to twice as fast with higher inlining limits. The cases beside it get the same.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set_source_files_properties(entt.cpp arrays.cpp runtime.cpp PROPERTIES COMPILE_OPTIONS
      "--param=max-inline-insns-auto=200;--param=max-inline-insns-single=1000;--param=inline-unit-growth=1000")
  endif()
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME Bench.Ratios COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/ratios_test.py
  $<TARGET_FILE:sametick-bench>)
set_tests_properties(Bench.Ratios PROPERTIES LABELS bench)

# For scripts/bench-verify.
if(COMMAND sametick_program)
  sametick_program(bench-verify verify/chain.cpp verify/engines.cpp)
endif()
