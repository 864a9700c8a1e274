# Embeds the page's files as byte arrays: MSVC limits the length of a string literal.
set(page ${CMAKE_CURRENT_LIST_DIR}/page)
set(embedded ${PROJECT_BINARY_DIR}/generated/report/page_files.inc)
file(GLOB page_files CONFIGURE_DEPENDS ${page}/*.html ${page}/*.css ${page}/*.js)
add_custom_command(OUTPUT ${embedded} DEPENDS ${page_files} ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake)
target_sources(sametick_report PRIVATE ${embedded})
target_include_directories(sametick_report PRIVATE ${PROJECT_BINARY_DIR}/generated)
