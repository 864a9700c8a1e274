# Finds the harness's libraries, and names every missing one at once.
# A target that the enclosing project already has is used as it is, so that a program holds one copy of each.

set(sametick_missing "")
macro(sametick_need_package package target name debian_package)
  if(NOT TARGET ${target})
    find_package(${package} CONFIG QUIET)
  endif()
  if(NOT TARGET ${target})
    list(APPEND sametick_missing "${name} (Debian: ${debian_package})")
  endif()
endmacro()

# Makes sametick_NAME for a library that has no CMake package. One with no `library` is only headers.
function(sametick_need_library name header library title debian_package)
  string(TOUPPER SAMETICK_${name} prefix)
  find_path(${prefix}_INCLUDE ${header})
  if(library)
    find_library(${prefix}_LIBRARY ${library})
  endif()
  if(NOT ${prefix}_INCLUDE OR (library AND NOT ${prefix}_LIBRARY))
    set(sametick_missing ${sametick_missing} "${title} (Debian: ${debian_package})" PARENT_SCOPE)
    return()
  endif()
  add_library(sametick_${name} INTERFACE)
  target_include_directories(sametick_${name} SYSTEM INTERFACE ${${prefix}_INCLUDE})
  target_link_libraries(sametick_${name} INTERFACE ${${prefix}_LIBRARY})
endfunction()

find_package(Threads REQUIRED)


sametick_need_library(xxhash xxhash.h "" xxHash libxxhash-dev)
sametick_need_library(zstd zstd.h zstd zstd libzstd-dev)
sametick_need_package(fmt fmt::fmt "{fmt}" libfmt-dev)
# The flight recorder needs no more than those.
if(SAMETICK_HARNESS)
  sametick_need_library(utf8proc utf8proc.h utf8proc utf8proc libutf8proc-dev)
  sametick_need_library(rapidjson rapidjson/reader.h "" RapidJSON rapidjson-dev)
  sametick_need_library(fast_float fast_float/fast_float.h "" fast_float libfast-float-dev)
  # From 2023 on, RE2 needs Abseil, which only its package knows how to link. Debian 12's is older, and has none.
  if(NOT TARGET re2::re2)
    find_package(re2 CONFIG QUIET)
  endif()
  if(TARGET re2::re2)
    add_library(sametick_re2 INTERFACE)
    target_link_libraries(sametick_re2 INTERFACE re2::re2)
  else()
    sametick_need_library(re2 re2/re2.h re2 RE2 libre2-dev)
  endif()
  sametick_need_package(tomlplusplus tomlplusplus::tomlplusplus "toml++" libtomlplusplus-dev)
  sametick_need_package(CLI11 CLI11::CLI11 CLI11 libcli11-dev)

  # Without libdw, a finding gives a module and an offset in place of a source line.
  option(SAMETICK_LIBDW "Read the symbols and lines of programs with libdw, if it is found" ON)
  if(SAMETICK_LIBDW AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(sametick_missing_before "${sametick_missing}")
    sametick_need_library(dw elfutils/libdwfl.h dw libdw libdw-dev)
    set(sametick_missing "${sametick_missing_before}")
    if(NOT TARGET sametick_dw)
      message(STATUS "libdw was not found (Debian: libdw-dev), so sametick will name no source lines")
    endif()
  endif()
endif()

if(sametick_missing)
  list(JOIN sametick_missing "\n  " sametick_missing)
  message(FATAL_ERROR "sametick's harness needs these, which were not found:\n  ${sametick_missing}\n"
    "To build only sametick::ecs, which needs nothing, set SAMETICK_HARNESS=OFF.")
endif()
