sametick_test(capi sametick_base sametick::c)
target_compile_definitions(test-capi PRIVATE SAMETICK_NM="${CMAKE_NM}")

add_executable(sametick-town engine/town.c)
sametick_target(sametick-town OPTIMIZE 0)
set_target_properties(sametick-town PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(sametick-town PRIVATE sametick::c)
add_dependencies(test-capi sametick-town sametick record-balls record-duel)
