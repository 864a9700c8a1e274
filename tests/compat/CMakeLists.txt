# The files of v1 and v1.1 are frozen: programs as users wrote them, and what those programs stored.
# Never change or regenerate one. A later version adds a folder of its own.
add_executable(compat-v1-c v1/ticker.c)
sametick_target(compat-v1-c OPTIMIZE 0)
target_link_libraries(compat-v1-c PRIVATE sametick::c)

add_executable(compat-v1-cpp v1/sparks.cpp)
sametick_target(compat-v1-cpp OPTIMIZE 0)
target_link_libraries(compat-v1-cpp PRIVATE sametick::harness)

add_executable(compat-v1-saves v1/herd.cpp)
sametick_target(compat-v1-saves OPTIMIZE 0)
target_link_libraries(compat-v1-saves PRIVATE sametick::ecs)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME Compatibility.Version1
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/version1.py $<TARGET_FILE_DIR:compat-v1-c>)
set_tests_properties(Compatibility.Version1 PROPERTIES LABELS compat TIMEOUT 300)

function(frozen_program source library)
  cmake_path(GET source STEM name)
  add_executable(compat-${name} v1.1/${source})
  sametick_target(compat-${name} OPTIMIZE 0)
  target_link_libraries(compat-${name} PRIVATE ${library})
endfunction()
frozen_program(camp.cpp sametick::harness)
frozen_program(ferry.cpp sametick::c)
frozen_program(gauge.c sametick::recorder)
frozen_program(mine.c sametick::c)
target_compile_options(compat-mine PRIVATE -g)
if(SAMETICK_ENTT_INCLUDE)
  target_include_directories(compat-ferry SYSTEM PRIVATE ${SAMETICK_ENTT_INCLUDE})
endif()

# Python and Mono cannot load a library that was built with a sanitizer.
if(NOT SAMETICK_SANITIZE)
  add_test(NAME Compatibility.Version1_1
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/version1_1.py $<TARGET_FILE_DIR:compat-camp> ${PROJECT_BINARY_DIR})
  set_tests_properties(Compatibility.Version1_1 PROPERTIES LABELS compat TIMEOUT 300)
endif()
