# The fault corpus. All but the two-build faults use POSIX, and need the shim or threads to be caught.
if(WIN32)
  set(sources build.cpp)
else()
  file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
endif()
sametick_program(sametick-faults ${sources})
# As games are built, since the tests hold each fault to its variable and its lines.
sametick_target(sametick-faults OPTIMIZE 2)
target_compile_options(sametick-faults PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-g2>)

find_package(Threads REQUIRED)
target_link_libraries(sametick-faults PRIVATE Threads::Threads $<$<BOOL:${UNIX}>:m>)
set_source_files_properties(host.c PROPERTIES
  COMPILE_DEFINITIONS UNITS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/host/units")
