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

find_package(Threads REQUIRED)

# Protocol Buffers 22 and later need CONFIG mode; Debian's 3.21 has only the module.
foreach(mode IN ITEMS CONFIG MODULE)
  if(NOT TARGET protobuf::libprotobuf-lite)
    find_package(Protobuf ${mode} QUIET)
  endif()
endforeach()
if(NOT TARGET protobuf::libprotobuf-lite)
  list(APPEND sametick_missing "Protocol Buffers (Debian: libprotobuf-dev protobuf-compiler)")
elseif(NOT TARGET protobuf::protoc)
  list(APPEND sametick_missing "protoc (Debian: protobuf-compiler)")
endif()

find_path(SAMETICK_XXHASH_INCLUDE xxhash.h)
if(NOT SAMETICK_XXHASH_INCLUDE)
  list(APPEND sametick_missing "xxHash (Debian: libxxhash-dev)")
endif()
find_path(SAMETICK_ZSTD_INCLUDE zstd.h)
find_library(SAMETICK_ZSTD_LIBRARY zstd)
if(NOT SAMETICK_ZSTD_INCLUDE OR NOT SAMETICK_ZSTD_LIBRARY)
  list(APPEND sametick_missing "zstd (Debian: libzstd-dev)")
endif()
sametick_need_package(fmt fmt::fmt "{fmt}" libfmt-dev)
sametick_need_package(tomlplusplus tomlplusplus::tomlplusplus "toml++" libtomlplusplus-dev)
sametick_need_package(CLI11 CLI11::CLI11 CLI11 libcli11-dev)
sametick_need_package(nlohmann_json nlohmann_json::nlohmann_json "nlohmann/json" nlohmann-json3-dev)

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
