find_package(nlohmann_json REQUIRED)
find_path(WARPSIM_RAPIDJSON rapidjson/document.h REQUIRED DOC "RapidJSON")
warpsim_folder(stats USES warpsim_support warpsim_config PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(warpsim_stats SYSTEM PRIVATE ${WARPSIM_RAPIDJSON})

# One batch, so that the JSON library is parsed once. The reader is apart, since only the command needs it.
target_compile_options(warpsim_stats PRIVATE -O1)
set_target_properties(warpsim_stats PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
set_source_files_properties(reader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS
                            "-O2;$<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing>")  # See .clang-tidy.
