# A program with the whole command line and the given simulations. Line tables let findings name a line.
function(sametick_program name)
  add_executable(${name} ${PROJECT_SOURCE_DIR}/scenarios/main.c ${ARGN})
  sametick_target(${name})
  target_compile_options(${name} PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-g1>)
  target_link_libraries(${name} PRIVATE sametick::harness)
  # Examples reuse names such as Position.
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
endfunction()

add_subdirectory(recorder)

file(GLOB examples CONFIGURE_DEPENDS *.cpp)
sametick_program(sametick ${examples})

option(SAMETICK_TWO_BUILD_FAULTS "Add the faults that only another build shows to the tool" OFF)
if(SAMETICK_TWO_BUILD_FAULTS)
  target_sources(sametick PRIVATE faults/build.cpp)
endif()

if(SAMETICK_TESTS)
  add_subdirectory(faults)
  add_subdirectory(engines)
  add_subdirectory(connecting)
else()
  add_subdirectory(faults EXCLUDE_FROM_ALL)
endif()
