# The files of v1 are frozen: programs as users wrote them, and what those programs stored.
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
