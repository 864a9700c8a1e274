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

if(NOT TARGET sametick::harness)
  return()
endif()
file(GLOB examples CONFIGURE_DEPENDS *.cpp)
sametick_program(sametick ${examples})

if(SAMETICK_TESTS)
  foreach(folder faults engines)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
      add_subdirectory(${folder})
    endif()
  endforeach()
endif()
