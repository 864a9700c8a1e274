# A project that uses sametick. WAY says how it gets it, and FROM from where.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)
enable_testing()

# Stricter than sametick's own. They must not fire in its files.
add_compile_options(-Werror -Wconversion -Wsign-conversion -Wfloat-equal -Wcast-qual -Wundef)

if(WAY STREQUAL "add_subdirectory")
  add_subdirectory(${FROM} _deps/sametick-build)
elseif(WAY STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(sametick GIT_REPOSITORY ${FROM} GIT_TAG main)
  FetchContent_MakeAvailable(sametick)
else()
  find_package(sametick 1 REQUIRED)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE sametick::harness)
sametick_add_tests(game GOLDEN_DIR ${CMAKE_CURRENT_BINARY_DIR}/golden ARGS --runs 2)

add_executable(standalone standalone.cpp)
target_link_libraries(standalone PRIVATE sametick::ecs)
add_test(NAME standalone COMMAND standalone)

foreach(library IN ITEMS c recorder recorder_static)
  add_executable(recording_${library} recording.c)
  target_link_libraries(recording_${library} PRIVATE sametick::${library})
  add_test(NAME ${library} COMMAND recording_${library} ${library}.trace)
endforeach()
