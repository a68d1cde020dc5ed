// Which stores leave a core as one request.
#include "suite.hpp"

namespace warpsim::microbenchmarks {
namespace {

// Each work-item writes a structure, a field at a time.
constexpr const char* fields_kernel = R"(
kernel void run(TIMED_PARAMETERS, global char* arena) {
  START;
  EACH_STEP {
    global char* p = arena + (step % 4 * get_global_size(0) + get_global_id(0)) * (FIELDS * BITS / 8);
    REPEAT(k, FIELDS) __asm__ volatile(STORE : : "l"(p + k * BITS / 8), "r"(zero) : "memory");
  }
  STOP(zero);
})";

// All cores write one line, which L2 is slow to take unless their stores merge.
constexpr const char* line_kernel = R"(
kernel void run(global char* line, uint steps, uint zero) {
  uint value = zero;
  EACH_STEP {
    REPEAT(k, PRODUCTS) __asm__ volatile("mad.lo.u32 %0, %0, %0, %1;" : "+r"(value) : "r"(zero));
    __asm__ volatile(STORE : : "l"(line + (PLACE) * BITS / 8), "r"(value) : "memory");
  }
})";

Source stores_of(unsigned bytes) {
  return define("BITS", 8 * bytes) + define("STORE", text("\"st.global.u", 8 * bytes, " [%0], %1;\""));
}

void measure_one_line(Suite& suite, const std::string& name, unsigned bytes, const char* place,
                      unsigned products = 0, unsigned warps = 1) {
  suite.measure("l1.merge." + name, "cycles/store", [&](Gpu& gpu) {
    constexpr unsigned stores = 128;
    const Source source =
        stores_of(bytes) + define("PLACE", place) + define("PRODUCTS", products) + line_kernel;
    return cycles_beyond_empty(gpu, source, {gpu.cores(), warps * warp_size}, {gpu.arena(mib), stores, 0U}) /
           (stores * warps);
  });
}

}  // namespace

void measure_merging(Suite& suite) {
  const std::pair<unsigned, unsigned> structures[] = {{1, 3}, {1, 8}, {1, 16}, {4, 3}, {4, 4},
                                                      {4, 6}, {4, 7}, {4, 8},  {4, 19}};
  for (const auto& [bytes, fields] : structures)
    for (const unsigned warps : {1, 4, 16}) {
      const Source source = define("FIELDS", fields) + stores_of(bytes) + fields_kernel;
      suite.measure(text("l1.merge.bytes_", bytes, ".fields_", fields, ".warps_", warps), "cycles/store",
                    [&, stores = fields * warps](Gpu& gpu) {
                      return gpu.cycles_per_step(source, {1, warps * warp_size}, 32, {gpu.arena(mib)}) /
                             stores;
                    });
    }
  const std::pair<const char*, const char*> places[] = {{"same", "0"},
                                                        {"two_in_turn", "step % 2"},
                                                        {"eight_in_turn", "step % 8"},
                                                        {"all_in_turn", "step % 32"},
                                                        {"same_of_each_lane", "LANE"},
                                                        {"overlapping_pairs", "step % 16 + LANE % 2"},
                                                        {"same_of_each_warp", "LID / 32"}};
  for (const auto& [name, place] : places)
    for (const unsigned bytes : {1, 4})
      for (const unsigned warps : {1, 8})
        measure_one_line(suite, text(name, ".bytes_", bytes, ".warps_", warps), bytes, place, 0, warps);
  for (const unsigned products : {4, 8, 16, 24, 32, 48, 64})
    measure_one_line(suite, text("after_", products, "_products"), 4, "step % 32", products);
}

}  // namespace warpsim::microbenchmarks
