sametick_test(report sametick_report nlohmann_json::nlohmann_json)
add_dependencies(test-report sametick)
