# find_package(sametick [COMPONENTS ecs recorder c harness]) gives the targets of those names, sametick::recorder_static,
# sametick_add_tests and sametick_add_variants. sametick::tool, and sametick::shim where there is one,
# name the files that must lie beside sametick::c's.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/sametickTargets.cmake")
if(TARGET sametick::c)
  include("${CMAKE_CURRENT_LIST_DIR}/AddTests.cmake")
endif()

function(_sametick_check_install)
  set(problems "")
  foreach(component IN LISTS sametick_FIND_COMPONENTS)
    if(TARGET sametick::${component})
      set(sametick_${component}_FOUND TRUE PARENT_SCOPE)
    elseif(sametick_FIND_REQUIRED_${component})
      string(APPEND problems "It has no component `${component}`. A whole install has ecs, recorder, c and harness. ")
    endif()
  endforeach()

  # An archive can be unpacked where the harness's own libraries are missing.
  if(TARGET sametick::c AND NOT sametick_FIND_COMPONENTS MATCHES "^(ecs|recorder|recorder_static|;)+$"
      AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    get_target_property(library sametick::c LOCATION)
    get_target_property(tool sametick::tool LOCATION)
    execute_process(COMMAND ldd "${library}" "${tool}" OUTPUT_VARIABLE needs ERROR_QUIET)
    string(REGEX MATCHALL "[^\t\n ]+ => not found" missing "${needs}")
    if(missing)
      list(TRANSFORM missing REPLACE " .*" "")
      list(REMOVE_DUPLICATES missing)
      list(JOIN missing ", " missing)
      string(APPEND problems "Its harness needs libraries that are not installed: ${missing}.")
    endif()
  endif()

  if(problems)
    set(sametick_FOUND FALSE PARENT_SCOPE)
    set(sametick_NOT_FOUND_MESSAGE "${problems}" PARENT_SCOPE)
  endif()
endfunction()
_sametick_check_install()
