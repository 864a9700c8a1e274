# XXH3 is built once for each vector width. GCC for Windows cannot align its stack for the wide ones.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT WIN32 AND NOT CMAKE_OSX_ARCHITECTURES MATCHES arm64)
  target_compile_definitions(sametick_state PRIVATE SAMETICK_WIDE_HASHES)
  set_source_files_properties(state/hash_avx2.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-O3")
  set_source_files_properties(state/hash_avx512.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-O3")
elseif(NOT MSVC)
  # On ARM, xxHash 0.8.1 breaks the aliasing rules, and GCC then drops the stores that it is meant to read.
  target_compile_options(sametick_state PRIVATE -fno-strict-aliasing)
endif()
