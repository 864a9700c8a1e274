# The library that a pinned child preloads. It is looked for beside libsametick.so.
include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h SAMETICK_HAS_GLIBC)
if(NOT SAMETICK_HAS_GLIBC OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_custom_target(sametick_shim)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sametick_shim MODULE ${sources})
sametick_target(sametick_shim)
sametick_public(sametick_shim shim)
target_include_directories(sametick_shim PRIVATE .. ../include)
# Filling the stack and the hook of dlsym rely on tail calls, so this is optimised in every configuration.
target_compile_options(sametick_shim PRIVATE
  -O2 -foptimize-sibling-calls -ftree-vectorize -fomit-frame-pointer -fasynchronous-unwind-tables -ftls-model=initial-exec
  -fno-builtin -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-stack-protector -fno-sanitize=all -fno-lto
  -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(sametick_shim PRIVATE -mno-red-zone)
endif()
# It needs no C++ library, so it suits a program that uses either.
target_link_options(sametick_shim PRIVATE -fno-sanitize=all LINKER:-z,now,-z,defs,--as-needed
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/versions.map)
target_link_libraries(sametick_shim PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(sametick_shim PROPERTIES OUTPUT_NAME sametick-shim LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/versions.map
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
