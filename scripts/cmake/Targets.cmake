# Settings shared by our own targets. None of them reaches a consumer, except through sametick_exact_floats.

set(SAMETICK_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")
option(SAMETICK_QUICK_BUILD "Optimise only the simulations, the ECS and the digest, and those fully" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  find_program(SAMETICK_CCACHE ccache)
  if(SAMETICK_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_C_COMPILER_LAUNCHER ${SAMETICK_CCACHE})
    set(CMAKE_CXX_COMPILER_LAUNCHER ${SAMETICK_CCACHE})
  endif()
endif()

# Several times quicker to build, which a project that embeds ours wants too.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# In another project's build, its warning flags are not meant for our files.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options($<IF:$<BOOL:${MSVC}>,/w,-w>)
endif()

if(SAMETICK_SANITIZE)
  add_compile_options(-O1 -g1 -fno-omit-frame-pointer -fsanitize=${SAMETICK_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SAMETICK_SANITIZE})
  add_compile_definitions(SAMETICK_SANITIZED)
endif()

# Our language level and warnings. OPTIMIZE lowers the release level of code that is never hot, to build sooner.
function(sametick_target target)
  cmake_parse_arguments(ARG "" "OPTIMIZE" "" ${ARGN})
  target_compile_features(${target} PRIVATE cxx_std_20 c_std_99)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /Zc:preprocessor)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
    $<$<BOOL:${SAMETICK_WERROR}>:-Werror>)
  # Clang 19 finds a deprecated call inside libstdc++ 12's own std::stable_sort.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  if(DEFINED ARG_OPTIMIZE)
    sametick_optimize(${target} ${ARG_OPTIMIZE})
  endif()
endfunction()

function(sametick_optimize target level)
  if(MSVC)
    return()
  elseif(SAMETICK_QUICK_BUILD AND target MATCHES "^sametick_(ecs|state)$")
    # At -O3, GCC 12 sees an overlap that is not there inside std::string.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
    return()
  elseif(SAMETICK_QUICK_BUILD)
    set(level 0)
  endif()
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}>)
endfunction()

# A library that users link, as sametick::NAME. Their warnings leave its headers alone.
function(sametick_public target name)
  add_library(sametick::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES SYSTEM ON)
  endif()
endfunction()

# Users' systems compile in their own files, where a fused multiply-add would change results between CPUs.
function(sametick_exact_floats target)
  # clang-cl ignores the plain flag, and clang++ refuses /clang:. Whoever links an installed package may use
  # either, and both take -Xclang.
  set(for_clang "$<IF:$<PLATFORM_ID:Windows>,SHELL:-Xclang -ffp-contract=off,-ffp-contract=off>")
  foreach(language C CXX)
    target_compile_options(${target} PUBLIC
      $<$<COMPILE_LANG_AND_ID:${language},GNU,AppleClang>:-ffp-contract=off>
      "$<$<COMPILE_LANG_AND_ID:${language},Clang>:${for_clang}>")
  endforeach()
endfunction()
