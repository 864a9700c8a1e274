find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME Project.IncludesRunOneWay COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/includes.py)

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  add_test(NAME Docs.${page} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/docs.py ${page} ${PROJECT_BINARY_DIR})
  set_tests_properties(Docs.${page} PROPERTIES LABELS docs TIMEOUT 300)
endforeach()
