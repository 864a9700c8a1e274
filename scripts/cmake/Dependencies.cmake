# Finds the harness's libraries, and names every missing one at once.

set(sametick_missing "")
macro(sametick_need found name debian_package)
  if(NOT ${found})
    list(APPEND sametick_missing "${name} (Debian: ${debian_package})")
  endif()
endmacro()

find_package(Threads REQUIRED)

# Protocol Buffers 22 and later need CONFIG mode; Debian's 3.21 has only the module.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE QUIET)
endif()
sametick_need(Protobuf_FOUND "Protocol Buffers" "libprotobuf-dev")
if(Protobuf_FOUND AND NOT TARGET protobuf::protoc)
  list(APPEND sametick_missing "protoc (Debian: protobuf-compiler)")
endif()

find_path(SAMETICK_XXHASH_INCLUDE xxhash.h)
sametick_need(SAMETICK_XXHASH_INCLUDE "xxHash" "libxxhash-dev")
find_path(SAMETICK_ZSTD_INCLUDE zstd.h)
find_library(SAMETICK_ZSTD_LIBRARY zstd)
sametick_need(SAMETICK_ZSTD_INCLUDE "zstd" "libzstd-dev")
find_package(fmt CONFIG QUIET)
sametick_need(fmt_FOUND "{fmt}" "libfmt-dev")
find_package(tomlplusplus CONFIG QUIET)
sametick_need(tomlplusplus_FOUND "toml++" "libtomlplusplus-dev")
find_package(CLI11 CONFIG QUIET)
sametick_need(CLI11_FOUND "CLI11" "libcli11-dev")
find_package(nlohmann_json CONFIG QUIET)
sametick_need(nlohmann_json_FOUND "nlohmann/json" "nlohmann-json3-dev")

if(sametick_missing)
  list(JOIN sametick_missing "\n  " sametick_missing)
  message(FATAL_ERROR "sametick's harness needs these, which were not found:\n  ${sametick_missing}\n"
    "To build only sametick::ecs, which needs nothing, set SAMETICK_HARNESS=OFF.")
endif()

add_library(sametick_xxhash INTERFACE)
target_include_directories(sametick_xxhash SYSTEM INTERFACE ${SAMETICK_XXHASH_INCLUDE})
add_library(sametick_zstd INTERFACE)
target_include_directories(sametick_zstd SYSTEM INTERFACE ${SAMETICK_ZSTD_INCLUDE})
target_link_libraries(sametick_zstd INTERFACE ${SAMETICK_ZSTD_LIBRARY})
