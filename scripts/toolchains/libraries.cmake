# The harness's dependencies, for a toolchain that cannot link the system's builds of them.
# Three are compiled from the source packages that scripts/matrix fetches; the rest are only headers.
set(SAMETICK_LIBRARY_SOURCES ${PROJECT_SOURCE_DIR}/build/matrix/sources CACHE PATH
  "Holds the source folders protobuf, libzstd and fmtlib")
if(NOT EXISTS ${SAMETICK_LIBRARY_SOURCES}/protobuf)
  message(FATAL_ERROR "${SAMETICK_LIBRARY_SOURCES} holds no library sources: scripts/matrix fetches them")
endif()

block(SCOPE_FOR VARIABLES PROPAGATE SAMETICK_XXHASH_INCLUDE SAMETICK_ZSTD_INCLUDE SAMETICK_ZSTD_LIBRARY)
  set(CMAKE_UNITY_BUILD OFF)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_CXX_STANDARD 20)
  find_program(SAMETICK_CCACHE ccache)
  if(SAMETICK_CCACHE)
    set(CMAKE_C_COMPILER_LAUNCHER ${SAMETICK_CCACHE})
    set(CMAKE_CXX_COMPILER_LAUNCHER ${SAMETICK_CCACHE})
  endif()

  set(protobuf_INSTALL OFF CACHE BOOL "")
  set(protobuf_BUILD_TESTS OFF CACHE BOOL "")
  set(protobuf_BUILD_PROTOC_BINARIES OFF CACHE BOOL "")
  set(protobuf_WITH_ZLIB OFF CACHE BOOL "")
  add_subdirectory(${SAMETICK_LIBRARY_SOURCES}/protobuf protobuf EXCLUDE_FROM_ALL SYSTEM)
  find_program(SAMETICK_PROTOC protoc REQUIRED)
  add_executable(protobuf::protoc IMPORTED)
  set_target_properties(protobuf::protoc PROPERTIES IMPORTED_LOCATION ${SAMETICK_PROTOC})

  add_library(fmt STATIC ${SAMETICK_LIBRARY_SOURCES}/fmtlib/src/format.cc)
  add_library(fmt::fmt ALIAS fmt)
  target_include_directories(fmt SYSTEM PUBLIC ${SAMETICK_LIBRARY_SOURCES}/fmtlib/include)

  set(SAMETICK_ZSTD_INCLUDE ${SAMETICK_LIBRARY_SOURCES}/libzstd/lib)
  set(SAMETICK_ZSTD_LIBRARY zstd)
  file(GLOB sources ${SAMETICK_ZSTD_INCLUDE}/common/*.c ${SAMETICK_ZSTD_INCLUDE}/*compress/*.c)
  add_library(zstd STATIC ${sources})
  target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_NO_INLINE ZSTD_TRACE=0 DYNAMIC_BMI2=0)

  # No check waits for these, so they are built the quick way.
  foreach(target IN ITEMS libprotobuf-lite fmt zstd)
    target_compile_options(${target} PRIVATE -O0 -w)
  endforeach()

  # /usr/include as a whole would hide the toolchain's own C library.
  set(headers ${PROJECT_BINARY_DIR}/headers)
  file(COPY /usr/include/xxhash.h /usr/include/toml++ /usr/include/CLI /usr/include/nlohmann DESTINATION ${headers})
  set(SAMETICK_XXHASH_INCLUDE ${headers})
  foreach(name IN ITEMS tomlplusplus CLI11 nlohmann_json)
    add_library(${name}::${name} INTERFACE IMPORTED)
    target_include_directories(${name}::${name} INTERFACE ${headers})
  endforeach()
endblock()
