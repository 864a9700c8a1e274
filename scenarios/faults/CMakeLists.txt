# The fault corpus. All but the two-build faults use POSIX, and need the shim or threads to be caught.
if(WIN32)
  set(sources build.cpp)
else()
  file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
endif()
sametick_program(sametick-faults ${sources})
# As games are built, since the tests hold each fault to its variable and its lines.
if(NOT MSVC)
  target_compile_options(sametick-faults PRIVATE -g2 $<$<CONFIG:Release>:-O2>)
endif()

find_package(Threads REQUIRED)
target_link_libraries(sametick-faults PRIVATE Threads::Threads $<$<BOOL:${UNIX}>:m>)
set_source_files_properties(host.c PROPERTIES
  COMPILE_DEFINITIONS UNITS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/host/units")
