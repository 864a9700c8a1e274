if(NOT TARGET sametick_dw OR SAMETICK_SANITIZE OR NOT SAMETICK_HAS_GLIBC OR CMAKE_CROSSCOMPILING)
  return()
endif()

sametick_test(symbols sametick_launch)

add_executable(symbols-game game/game.cpp)
sametick_target(symbols-game OPTIMIZE 2)
target_link_libraries(symbols-game PRIVATE sametick::c ${CMAKE_DL_LIBS})
add_library(symbols-plugin MODULE game/plugin.c)
foreach(target symbols-game symbols-plugin)
  target_compile_options(${target} PRIVATE -O2 -g -fno-optimize-sibling-calls)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endforeach()
target_compile_definitions(test-symbols PRIVATE
  GAME_PATH="$<TARGET_FILE:symbols-game>" PLUGIN_PATH="$<TARGET_FILE:symbols-plugin>")
add_dependencies(test-symbols symbols-game symbols-plugin)
