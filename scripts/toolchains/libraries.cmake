# The harness's dependencies, for a toolchain that cannot link the system's builds of them.
# Four are compiled from the source packages that scripts/matrix fetches; the rest are only headers.
set(SAMETICK_LIBRARY_SOURCES ${PROJECT_SOURCE_DIR}/build/matrix/sources CACHE PATH
  "Holds the source folders libzstd, fmtlib, re2 and utf8proc")
if(NOT EXISTS ${SAMETICK_LIBRARY_SOURCES}/utf8proc)
  message(FATAL_ERROR "${SAMETICK_LIBRARY_SOURCES} holds no library sources: scripts/matrix fetches them")
endif()

block(SCOPE_FOR VARIABLES PROPAGATE SAMETICK_XXHASH_INCLUDE SAMETICK_ZSTD_INCLUDE SAMETICK_ZSTD_LIBRARY
  SAMETICK_UTF8PROC_INCLUDE SAMETICK_UTF8PROC_LIBRARY SAMETICK_RAPIDJSON_INCLUDE SAMETICK_FAST_FLOAT_INCLUDE)
  set(CMAKE_UNITY_BUILD OFF)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_CXX_STANDARD 20)
  find_program(SAMETICK_CCACHE ccache)
  if(SAMETICK_CCACHE)
    set(CMAKE_C_COMPILER_LAUNCHER ${SAMETICK_CCACHE})
    set(CMAKE_CXX_COMPILER_LAUNCHER ${SAMETICK_CCACHE})
  endif()

  add_library(fmt STATIC ${SAMETICK_LIBRARY_SOURCES}/fmtlib/src/format.cc)
  add_library(fmt::fmt ALIAS fmt)
  target_include_directories(fmt SYSTEM PUBLIC ${SAMETICK_LIBRARY_SOURCES}/fmtlib/include)
  add_library(fmt::fmt-header-only INTERFACE IMPORTED)
  target_include_directories(fmt::fmt-header-only INTERFACE ${SAMETICK_LIBRARY_SOURCES}/fmtlib/include)
  target_compile_definitions(fmt::fmt-header-only INTERFACE FMT_HEADER_ONLY)

  set(SAMETICK_ZSTD_INCLUDE ${SAMETICK_LIBRARY_SOURCES}/libzstd/lib)
  set(SAMETICK_ZSTD_LIBRARY zstd)
  file(GLOB sources ${SAMETICK_ZSTD_INCLUDE}/common/*.c ${SAMETICK_ZSTD_INCLUDE}/*compress/*.c)
  add_library(zstd STATIC ${sources})
  target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_NO_INLINE ZSTD_TRACE=0 DYNAMIC_BMI2=0)

  set(SAMETICK_UTF8PROC_INCLUDE ${SAMETICK_LIBRARY_SOURCES}/utf8proc)
  set(SAMETICK_UTF8PROC_LIBRARY utf8proc)
  add_library(utf8proc STATIC ${SAMETICK_UTF8PROC_INCLUDE}/utf8proc.c)
  target_compile_definitions(utf8proc PUBLIC UTF8PROC_STATIC)

  set(re2 ${SAMETICK_LIBRARY_SOURCES}/re2)
  file(GLOB sources ${re2}/re2/*.cc)
  add_library(re2 STATIC ${sources} ${re2}/util/rune.cc ${re2}/util/strutil.cc)
  add_library(re2::re2 ALIAS re2)
  target_include_directories(re2 SYSTEM PUBLIC ${re2})
  target_compile_definitions(re2 PRIVATE NOMINMAX)

  # No check waits for these, so they are built the quick way.
  foreach(target IN ITEMS fmt zstd utf8proc re2)
    target_compile_options(${target} PRIVATE -O0 -w)
  endforeach()

  # /usr/include as a whole would hide the toolchain's own C library.
  set(headers ${PROJECT_BINARY_DIR}/headers)
  file(COPY /usr/include/xxhash.h /usr/include/toml++ /usr/include/CLI /usr/include/rapidjson
    /usr/include/fast_float DESTINATION ${headers})
  foreach(name IN ITEMS XXHASH RAPIDJSON FAST_FLOAT)
    set(SAMETICK_${name}_INCLUDE ${headers})
  endforeach()
  foreach(name IN ITEMS tomlplusplus CLI11)
    add_library(${name}::${name} INTERFACE IMPORTED)
    target_include_directories(${name}::${name} INTERFACE ${headers})
  endforeach()
endblock()
