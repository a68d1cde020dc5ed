find_package(nlohmann_json REQUIRED)
warpsim_folder(stats USES warpsim_support warpsim_config PRIVATE nlohmann_json::nlohmann_json)
