// Device code in each form that the driver takes.
#include <lz4.h>
#include <zstd.h>

#include <cstring>

#include "cuda/harness.hpp"

namespace warpsim::cuda {
namespace {

using testing::HasSubstr;

struct Part {
  std::uint16_t kind;
  unsigned architecture;
  Uint64 flags;
  std::string text;
};
constexpr Uint64 kLz4 = 0x2000, kZstd = 0x8000;

std::string fat_binary(const std::vector<Part>& parts) {
  std::string image(16, '\0');
  const auto put = [&](Size at, auto value) { std::memcpy(&image[at], &value, sizeof value); };
  for (const auto& [kind, architecture, flags, text] : parts) {
    std::string packed = text + std::string(100, '\0');
    if (flags == kLz4)
      packed.resize(LZ4_compress_default(text.data(), packed.data(), text.size(), packed.size()));
    if (flags == kZstd)
      packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
    const Size at = image.size();
    image += std::string(64, '\0') + packed;
    put(at, kind);
    put(at + 4, 64U);
    put(at + 8, packed.size());
    put(at + 16, unsigned(packed.size()));
    put(at + 28, architecture);
    put(at + 40, flags);
    put(at + 56, text.size());
  }
  put(0, 0x0010'0001'ba55'ed50);
  put(8, image.size() - 16);
  return image;
}

std::string holding(int value) { return kHeader + ".global .u32 which = " + std::to_string(value) + ";\n"; }

TEST_F(Cuda, TheNewestPtxThatTheGpuCanRunIsChosen) {
  for (const Uint64 packing : {Uint64{0}, kLz4, kZstd}) {
    const std::string image = fat_binary({{1, 75, packing, holding(75)},
                                          {2, 90, 0, "machine code"},
                                          {1, 86, packing, holding(86)},
                                          {1, 100, packing, holding(100)}});
    Pointer which = 0;
    EXPECT_OK(cuModuleLoadData(&module, image.data()));
    EXPECT_OK(cuModuleGetGlobal_v2(&which, nullptr, module, "which"));
    EXPECT_EQ(read(which), 86);
  }
}

TEST_F(Cuda, PtxThatIsTooNewIsMentionedOnlyIfTheCardWouldHaveNothingToRun) {
  for (const auto& [machine, is_mentioned] : {std::pair(90U, false), {86U, true}}) {
    const std::string image = fat_binary({{2, machine, 0, "machine code"}, {1, 121, 0, holding(121)}});
    const std::string said =
        complaint(Result::success, [&] { return cuModuleLoadData(&module, image.data()); });
    EXPECT_EQ(said.find("would refuse") != said.npos, is_mentioned) << said;
  }
}

TEST_F(Cuda, CodeThatCannotBeSimulatedIsExplained) {
  const auto load = [&](const std::string& image) {
    return [&, image] { return cuModuleLoadData(&module, image.data()); };
  };
  EXPECT_THAT(complaint(Result::no_binary_for_gpu, load(fat_binary({{2, 90, 0, "machine code"}}))),
              HasSubstr("-gencode arch=compute_90,code=compute_90"));
  std::string damaged = fat_binary({{1, 90, kZstd, holding(1)}});
  damaged[80] = 0;
  EXPECT_THAT(complaint(Result::invalid_image, load(damaged)), HasSubstr("damaged"));

  std::string log(200, '?');
  const std::array options{5, 6};
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(200)};  // NOLINT(*-no-int-to-ptr)
  complaint(Result::invalid_ptx,
            [&] { return cuModuleLoadDataEx(&module, "\nnonsense", 2, options.data(), values.data()); });
  EXPECT_THAT(log, HasSubstr("line 2"));
}

TEST_F(Cuda, AKernelIsLoweredAtItsFirstUse) {
  const std::string text = kSums + "\n.entry odd() { frobnicate; }";
  Handle library = nullptr, odd = nullptr;
  EXPECT_OK(cuLibraryLoadData(&library, text.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  EXPECT_OK(cuLibraryGetKernel(&function, library, kAdd));
  EXPECT_OK(cuLibraryGetKernel(&odd, library, "odd"));
  EXPECT_OK(add(3, sum));
  EXPECT_THAT(complaint(Result::invalid_ptx, [&] { return cuFuncLoad(odd); }), HasSubstr("frobnicate"));
  EXPECT_OK(cuLibraryUnload(library));
  EXPECT_EQ(add(3, sum), Result::invalid_handle);
  EXPECT_EQ(read(sum), 3);
}

TEST_F(Cuda, ParametersMayComeInOneBlock) {
  std::array<Uint64, 2> block{5, sum};
  Size size = sizeof block;
  // NOLINTNEXTLINE(*-no-int-to-ptr)
  std::array<void*, 5> extra{reinterpret_cast<void*>(1), block.data(), reinterpret_cast<void*>(2), &size};
  const auto launch = [&] {
    return cuLaunchKernel(function, 1, 1, 1, 2, 1, 1, 0, nullptr, nullptr, extra.data());
  };
  EXPECT_OK(launch());
  EXPECT_EQ(read(sum + 4), 5);
  --size;
  EXPECT_EQ(launch(), Result::invalid_value);
  EXPECT_OK(cuParamSetv(function, 0, block.data(), sizeof block));
  EXPECT_OK(cuFuncSetBlockShape(function, 3, 1, 1));
  EXPECT_OK(cuLaunchGrid(function, 1, 1));
  EXPECT_EQ(read(sum + 4), 10);
}

TEST_F(Cuda, SeparateTextsAreLinkedAndKeepTheirOwnNames) {
  const std::string caller = kHeader + R"(
.extern .func (.param .b32 result) twelve();
.extern .global .u32 shared_by_both;
.global .u32 own = 100;  // The other's is another.
.visible .entry total(.param .u8 unused, .param .u64 to) {
  .reg .b32 %r<3>; .reg .b64 %rd; .param .b32 got;
  call (got), twelve, ();
  ld.param.b32 %r0, [got]; ld.global.u32 %r1, [own]; ld.global.u32 %r2, [shared_by_both];
  add.u32 %r0, %r0, %r1; add.u32 %r0, %r0, %r2;
  ld.param.u64 %rd, [to]; st.global.u32 [%rd], %r0;
})";
  const std::string callee = kHeader + R"(
.global .u32 own = 12;
.visible .global .u32 shared_by_both = 1000;
.visible .func (.param .b32 result) twelve() { .reg .b32 %r; ld.global.u32 %r, [own]; st.param.b32 [result], %r; ret; })";
  Handle link = nullptr;
  void* image = nullptr;
  const auto add_text = [&](const std::string& text) {
    EXPECT_OK(cuLinkAddData_v2(link, 1, text.data(), text.size(), "", 0, nullptr, nullptr));
  };
  EXPECT_OK(cuLinkCreate_v2(0, nullptr, nullptr, &link));
  add_text(caller);
  add_text(callee);
  EXPECT_OK(cuLinkComplete(link, &image, nullptr));
  EXPECT_OK(cuModuleLoadData(&module, image));
  EXPECT_OK(cuModuleGetFunction(&function, module, "total"));
  EXPECT_OK(add(0, sum));
  EXPECT_EQ(read(sum), 1112);
  add_text(callee);
  EXPECT_THAT(complaint(Result::invalid_ptx, [&] { return cuLinkComplete(link, &image, nullptr); }),
              HasSubstr("shared_by_both twice"));
  EXPECT_OK(cuLinkDestroy(link));
}

}  // namespace
}  // namespace warpsim::cuda
