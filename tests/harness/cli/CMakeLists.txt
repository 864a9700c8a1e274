sametick_test(cli sametick_base nlohmann_json::nlohmann_json)

add_executable(sametick-puppet puppet/puppet.cpp ${PROJECT_SOURCE_DIR}/scenarios/main.c)
sametick_target(sametick-puppet OPTIMIZE 0)
target_link_libraries(sametick-puppet PRIVATE sametick::c)
add_dependencies(test-cli sametick-puppet sametick)
