if(TARGET sametick_dw)
  target_link_libraries(sametick_symbols PRIVATE sametick_dw)
  target_compile_definitions(sametick_symbols PRIVATE SAMETICK_HAS_LIBDW)
endif()
