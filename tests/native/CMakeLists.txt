file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpsim_tests(native USES warpsim_device warpsim_compiler warpsim_functional
                     SOURCES ${sources} ../random/ptx_generator.cpp ../random/opencl_generator.cpp)
