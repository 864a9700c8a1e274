# CLI11 is slow to compile, so the one file that includes it is not rebuilt with its neighbours.
set_source_files_properties(cli/parse.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
