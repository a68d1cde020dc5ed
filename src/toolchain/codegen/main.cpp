// The helper that compiles parts of a lowered kernel for the host. See native/description.hpp for what it is
// asked.
#include <llvm/Bitcode/BitcodeReader.h>
#include <sys/time.h>

#include "codegen/backend.hpp"
#include "codegen/part.hpp"
#include "compiler/serving.hpp"
#include "compiler/toolchain.hpp"

namespace warpsim::codegen {
namespace {

std::unique_ptr<llvm::Module> read_lanes(llvm::LLVMContext& context) {
  const auto path =
      compiler::Toolchain(std::filesystem::read_symlink("/proc/self/exe").parent_path()).lanes();
  const std::string bitcode = compiler::read_file(path).value_or("");
  auto module = llvm::parseBitcodeFile({bitcode, ""}, context);
  if (!module)
    throw std::runtime_error("cannot read " + path.string() + ": " + llvm::toString(module.takeError()));
  return std::move(*module);
}

/// Gives up after several times the CPU time that so many operations need, in case LLVM goes round in
/// circles.
void limit_time(u32 operations) {
  std::signal(SIGVTALRM, [](int) {
    constexpr std::string_view kReason = "error: LLVM takes too long";
    std::ignore = write(STDERR_FILENO, kReason.data(), kReason.size());
    _exit(1);
  });
  const itimerval limit{.it_value = {.tv_sec = 4 + operations / 64}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
}

compiler::Response respond(std::string_view request) {
  native::Reader reader{request};
  native::Description kernel;
  std::vector<u32> parts;
  transfer(reader, kernel);
  reader(parts);

  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  const std::unique_ptr<llvm::Module> lanes = read_lanes(context);
  Subject subject(kernel, *lanes);
  const Plan plan(subject);
  native::Writer answer;
  for (const u32 part : parts) {
    limit_time(kernel.cuts.at(part + 1) - kernel.cuts[part]);
    native::Image image;
    if (!plan.nodes().empty()) {
      llvm::Module module("", context);
      std::vector<u32> entries =
          emit_part(subject, plan, part, add_function(module, kernel.variant.vector_lanes));
      image = make_image(module);
      image.entries = std::move(entries);
    }
    native::Writer packed;
    transfer(packed, image);
    answer(std::vector(packed.bytes.begin(), packed.bytes.end()));
  }
  return {
      .result = {.status = compiler::Result::Status::success, .binary = {.code = std::move(answer.bytes)}}};
}

}  // namespace
}  // namespace warpsim::codegen

int main(int argc, char** argv) {
  using namespace warpsim;
  return compiler::run_helper([&] {
    if (argc != 3 || std::string_view(argv[1]) != compiler::kServeArgument)
      throw std::runtime_error("this program is for warpsim's library to run");
    return compiler::serve(argv[2], codegen::respond);
  });
}
