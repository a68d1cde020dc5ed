// Holds the math builtins to OpenCL's limits, against the C library's long double functions.
// WARPSIM_MATH_SAMPLES asks for more samples than the quick default.
#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "compiler/kernels.hpp"

namespace warpsim::compiler {
namespace {

using Wide = long double;
constexpr Wide kPi = 3.141592653589793238462643383279502884L;

/// The argument is reduced exactly, to within a quarter turn of zero.
Wide sin_pi(Wide x) {
  const Wide turn = std::remainder(x, 2), rest = std::abs(turn) > 0.5L ? std::copysign(1, turn) - turn : turn;
  return rest == 0 ? x * 0 : std::sin(kPi * rest);
}
Wide cos_pi(Wide x) { return std::sin(kPi * (0.5L - std::abs(std::remainder(x, 2)))); }

/// The kernels' `n`.
int whole(Wide y) { return std::abs(y) < 1e6L ? static_cast<int>(y) : 0; }

Wide root(Wide x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  const Wide size = std::pow(std::abs(x), 1.0L / n);
  return n % 2 == 0 ? size : std::copysign(size, x);
}

struct MathFunction {
  const char* call;
  double float_ulps, double_ulps;
  Wide (*reference)(Wide x, Wide y);
};

#define AS(call, float_ulps, double_ulps, expression) \
  {#call, float_ulps, double_ulps, [](Wide x, [[maybe_unused]] Wide y) -> Wide { return expression; }}
#define LIKE_C(call, float_ulps, double_ulps) AS(call, float_ulps, double_ulps, std::call)

const MathFunction kMathFunctions[] = {
    LIKE_C(exp(x), 3, 3),
    LIKE_C(exp2(x), 3, 3),
    AS(exp10(x), 3, 3, exp10l(x)),
    LIKE_C(expm1(x), 3, 3),
    LIKE_C(log(x), 3, 3),
    LIKE_C(log2(x), 3, 3),
    LIKE_C(log10(x), 3, 3),
    LIKE_C(log1p(x), 2, 2),
    LIKE_C(pow(x, y), 16, 16),
    AS(pown(x, n), 16, 16, std::pow(x, whole(y))),
    AS(rootn(x, n), 16, 16, root(x, whole(y))),
    LIKE_C(sqrt(x), 3, 0.501),
    AS(rsqrt(x), 2, 2, 1 / std::sqrt(x)),
    LIKE_C(cbrt(x), 2, 2),
    LIKE_C(hypot(x, y), 4, 4),
    LIKE_C(sin(x), 4, 4),
    LIKE_C(cos(x), 4, 4),
    LIKE_C(tan(x), 5, 5),
    AS(sinpi(x), 4, 4, sin_pi(x)),
    AS(cospi(x), 4, 4, cos_pi(x)),
    LIKE_C(asin(x), 4, 4),
    LIKE_C(acos(x), 4, 4),
    LIKE_C(atan(x), 5, 5),
    LIKE_C(atan2(x, y), 6, 6),
    AS(asinpi(x), 5, 5, std::asin(x) / kPi),
    AS(acospi(x), 5, 5, std::acos(x) / kPi),
    AS(atanpi(x), 5, 5, std::atan(x) / kPi),
    AS(atan2pi(x, y), 6, 6, std::atan2(x, y) / kPi),
    LIKE_C(sinh(x), 4, 4),
    LIKE_C(cosh(x), 4, 4),
    LIKE_C(tanh(x), 5, 5),
    LIKE_C(asinh(x), 4, 4),
    LIKE_C(acosh(x), 4, 4),
    LIKE_C(atanh(x), 5, 5),
    LIKE_C(erf(x), 16, 16),
    LIKE_C(erfc(x), 16, 16),
    LIKE_C(tgamma(x), 16, 16),
    LIKE_C(round(x), 0, 0),
    LIKE_C(fmod(x, y), 0, 0),
    LIKE_C(remainder(x, y), 0, 0),
    AS(ldexp(x, n), 0.5, 0.5, std::ldexp(x, whole(y))),
};

template <typename T>
struct Samples {
  std::vector<T> x, y;
};

/// Every pair of special values, then numbers of any size, of the sizes where results overflow, and near 1.
template <typename T, typename Bits>
Samples<T> make_samples(std::size_t count) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> special;
  for (const T value : {T{0}, Limits::denorm_min(), Limits::min(), T{0.5}, T{1}, T{2}, T{3}, Limits::max(),
                        Limits::infinity(), Limits::quiet_NaN()}) {
    special.insert(special.end(), {value, -value});
  }
  Samples<T> samples;
  for (const T x : special) {
    samples.x.insert(samples.x.end(), special.size(), x);
    samples.y.insert(samples.y.end(), special.begin(), special.end());
  }
  std::mt19937_64 random(1);
  const auto draw = [&]() -> T {
    const T unit = std::uniform_real_distribution<double>(-1, 1)(random);
    const unsigned kind = random() % 4;
    if (kind == 0) return std::bit_cast<T>(static_cast<Bits>(random()));
    if (kind == 1) return 1 + std::ldexp(unit, -static_cast<int>(random() % 12));
    return std::ldexp(unit, static_cast<int>(random() % (kind == 2 ? 3 : 12)));
  };
  while (samples.x.size() < count) {
    samples.x.push_back(draw());
    samples.y.push_back(draw());
  }
  return samples;
}

/// Infinite if a special result, or the sign of a zero, is wrong.
template <typename T>
double ulps_between(T got, Wide exact) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(exact) || std::isnan(got)) return std::isnan(exact) && std::isnan(got) ? 0 : INFINITY;
  if (exact == 0) return got == 0 && std::signbit(got) == std::signbit(exact) ? 0 : INFINITY;
  if (std::isinf(got) && got == static_cast<T>(exact)) return 0;
  const Wide finite = std::isinf(got) ? std::copysign(std::ldexp(1.0L, Limits::max_exponent), got) : got;
  const int exponent = std::clamp(std::ilogb(exact), Limits::min_exponent - 1, Limits::max_exponent - 1);
  return std::ldexp(std::abs(finite - exact), Limits::digits - 1 - exponent);
}

class Math : public CompilerTest {
 protected:
  template <typename T, typename Bits>
  void check(const std::string& type, double MathFunction::* limit) {
    std::string source;
    for (const MathFunction& function : kMathFunctions) {
      source += fmt::format(
          "kernel void f{}(global T* xs, global T* ys, global T* out) {{ int i = get_global_id(0);"
          "T x = xs[i], y = ys[i]; int n = fabs(y) < 1e6f ? (int)y : 0; out[i] = {}; }}\n",
          &function - kMathFunctions, function.call);
    }
    const device::Program kernels = load(build(source, "-DT=" + type));
    ASSERT_EQ(kernels.size(), std::size(kMathFunctions));

    const char* asked = std::getenv("WARPSIM_MATH_SAMPLES");
    const auto [x, y] = make_samples<T, Bits>(asked != nullptr ? std::stoul(asked) : 4096);
    const auto xs = gpu.buffer(x), ys = gpu.buffer(y), out = gpu.buffer<T>(x.size());
    for (const auto& kernel : kernels) {
      const MathFunction& function = kMathFunctions[std::stoi(kernel->name.substr(1))];
      gpu.run(kernel, {x.size()}, {}, {xs, ys, out});
      const std::vector<T> got = read<T>(out);
      std::vector<double> errors(x.size());
      for (std::size_t i = 0; i < x.size(); ++i)
        errors[i] = ulps_between(got[i], function.reference(x[i], y[i]));
      const std::size_t worst = std::ranges::max_element(errors) - errors.begin();
      EXPECT_LE(errors[worst], function.*limit)
          << fmt::format("{} is {:a} for x = {:a}, y = {:a}", function.call, got[worst], x[worst], y[worst]);
      if (asked != nullptr) fmt::print("{} {}: {:.2f} ulp\n", type, function.call, errors[worst]);
    }
  }
};

TEST_F(Math, FloatsAreWithinTheirLimits) { check<float, std::uint32_t>("float", &MathFunction::float_ulps); }
TEST_F(Math, DoublesAreWithinTheirLimits) {
  check<double, std::uint64_t>("double", &MathFunction::double_ulps);
}

// Programs cast these to int, so an error within the limit would still be seen.
TEST_F(Math, WholeResultsAreExact) {
  const Result result = build(R"(
    #define WRONG(T) \
      for (T k = out[0], ten = 1; k <= 10; ++k, ten *= 10) { \
        out[1] += (int)log10(ten) != k; \
        out[2] += log2((T)(1 << (int)k)) != k || exp2(k) != 1 << (int)k || pow((T)2, k) != 1 << (int)k; \
        out[3] += cbrt(k * k * k) != k || hypot(3 * k, 4 * k) != 5 * k; \
      }
    kernel void k(global int* out) { WRONG(float) WRONG(double) })",
                              "");
  EXPECT_EQ(outputs(result, 4), std::vector<int>(4));
}

}  // namespace
}  // namespace warpsim::compiler
