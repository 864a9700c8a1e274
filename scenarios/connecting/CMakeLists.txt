# Games that were not written for sametick, and what connects them. They get every warning of -Wextra.
function(connected_game name)
  add_executable(${name} ${ARGN})
  sametick_target(${name} OPTIMIZE 1)
  target_compile_options(${name} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-g -Wmissing-field-initializers>)
  target_link_libraries(${name} PRIVATE sametick::c)
endfunction()

connected_game(crawler crawler/game.c crawler/zone.c crawler/glue.c)
connected_game(caravan caravan.cpp)

find_path(SAMETICK_ENTT_INCLUDE entt/entt.hpp HINTS ${PROJECT_BINARY_DIR}/entt/include
  DOC "EnTT's headers. scripts/test and scripts/bench install them")
if(SAMETICK_ENTT_INCLUDE)
  connected_game(swarm swarm/glue.cpp)
  target_include_directories(swarm SYSTEM PRIVATE ${SAMETICK_ENTT_INCLUDE})
else()
  message(STATUS "Leaving out the example swarm and the tests of entt.hpp: they need EnTT 3.16")
endif()
