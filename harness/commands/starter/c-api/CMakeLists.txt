cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C)

find_package(sametick 1 REQUIRED COMPONENTS c)

# The simulation, with sametick's whole command line.
add_executable(game game.c)
target_link_libraries(game PRIVATE sametick::c $<$<BOOL:${UNIX}>:m>)
if(WIN32)
  add_custom_command(TARGET game POST_BUILD COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_RUNTIME_DLLS:game> $<TARGET_FILE:sametick::tool>
      $<TARGET_FILE_DIR:game>)
endif()

# `ctest --test-dir build` verifies each file of scenarios/ against its golden in golden/.
enable_testing()
sametick_add_tests(game)
