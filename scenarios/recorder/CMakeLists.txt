add_executable(record-balls balls.c)
sametick_target(record-balls)
target_link_libraries(record-balls PRIVATE sametick::recorder)

add_executable(record-duel duel.cpp)
sametick_target(record-duel OPTIMIZE 1)
target_link_libraries(record-duel PRIVATE sametick::c)
