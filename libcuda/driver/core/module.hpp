// Device code: modules and their functions, which belong to a context, and libraries and their kernels, which
// don't.
#pragma once

#include "cuda/core/fat_binary.hpp"
#include "cuda/core/memory.hpp"
#include "device/module.hpp"

namespace warpsim::cuda {

struct Function : Object {
  /// Lowers it the first time. Fails if its module is gone.
  const std::shared_ptr<const device::Kernel>& kernel();
  int attribute(FunctionAttribute which);
  void set_attribute(FunctionAttribute which, int value);
  /// What it has been told to have, in the source or by attributes.
  std::optional<Dim3> cluster_size();
  Size max_dynamic_shared() { return attribute(FunctionAttribute::max_dynamic_shared); }

  std::weak_ptr<Module> module;
  std::string entry;
  std::shared_ptr<const device::Kernel> lowered;
  std::map<FunctionAttribute, int> chosen;  ///< The attributes that have been set.
  LaunchShape staged_shape{};               ///< For `cuLaunchGrid`.
  std::vector<char> staged_parameters;
};

struct Module : Object, std::enable_shared_from_this<Module> {
  Module(std::string ptx, const Context& context);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module() override;

  std::shared_ptr<Function> function(const char* entry);
  /// Either result may be null.
  void find_variable(const char* name, Pointer* address, Size* size) const;

  std::unique_ptr<device::Module> code;
  std::shared_ptr<Block> variables;
  std::map<std::string, std::shared_ptr<Function>> functions;
};

/// CUDA's library. It has a module in each context that uses it.
struct Program : Object {
  std::shared_ptr<Module> module_in(Context& context);
  /// For what any context can answer.
  std::shared_ptr<Module> any_module();

  std::string ptx;
  std::shared_ptr<Module> managed;  ///< With managed variables, all contexts share one module.
  std::map<std::string, Handle> kernels;
};

struct Kernel : Object {
  std::shared_ptr<Function> function_in(Context& context) const;

  Handle program = nullptr;
  std::string entry;
};

/// Such as 90.
unsigned architecture();
/// One text for all the code in an image.
std::string ptx_of_image(const void* image, Size size = kUnknownSize);
std::string read_image_file(const char* path);
/// A kernel stands for its function in the context.
std::shared_ptr<Function> function_for(Handle handle, Context& context);

/// What a block can have of shared memory if its function asks for it.
Size most_shared_per_block();
Size reserved_shared_per_block();

}  // namespace warpsim::cuda
