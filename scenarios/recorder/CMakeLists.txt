add_executable(record-balls balls.c)
sametick_target(record-balls)
target_link_libraries(record-balls PRIVATE sametick::c)
