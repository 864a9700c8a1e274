# Python and Mono, as Debian has them. scripts/test-runtimes runs the same files on .NET, and Gymnasium's.
find_program(SAMETICK_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
find_program(SAMETICK_MCS mcs REQUIRED)
find_program(SAMETICK_MONO mono REQUIRED)

set(mono ${PROJECT_BINARY_DIR}/mono)
file(MAKE_DIRECTORY ${mono})
file(GLOB binding CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/harness/bindings/csharp/Runtime/*.cs)
set(mcs ${SAMETICK_MCS} -debug -unsafe -warnaserror)
add_custom_command(OUTPUT ${mono}/Sametick.dll DEPENDS ${binding}
  COMMAND ${mcs} -target:library -out:${mono}/Sametick.dll ${binding})
add_custom_command(OUTPUT ${mono}/RecorderOnly.dll DEPENDS ${binding}
  COMMAND ${mcs} -target:library -define:SAMETICK_RECORDER_ONLY -out:${mono}/RecorderOnly.dll ${binding})
foreach(source IN ITEMS scenarios/csharp/Arena/Arena.cs scenarios/csharp/Faults/Faults.cs tests/bindings/Probes/Probes.cs)
  cmake_path(GET source STEM name)
  list(APPEND programs ${mono}/${name}.exe)
  add_custom_command(OUTPUT ${mono}/${name}.exe DEPENDS ${mono}/Sametick.dll ${PROJECT_SOURCE_DIR}/${source}
    COMMAND ${mcs} -r:${mono}/Sametick.dll -out:${mono}/${name}.exe ${PROJECT_SOURCE_DIR}/${source})
endforeach()
add_custom_target(mono_programs ALL DEPENDS ${programs} ${mono}/RecorderOnly.dll)

# Those runtimes cannot load a library that was built with a sanitizer.
if(SAMETICK_SANITIZE)
  return()
endif()
foreach(name IN ITEMS python_faults python_hooks python_state python_package csharp)
  add_test(NAME Bindings.${name} COMMAND ${SAMETICK_SYSTEM_PYTHON} -B -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(Bindings.${name} PROPERTIES LABELS bindings TIMEOUT 1800 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;SAMETICK_BUILD_DIR=${PROJECT_BINARY_DIR};SAMETICK_CSHARP=${SAMETICK_MONO} ${mono}/NAME.exe")
endforeach()
