// The native_ builtins, which are the special function unit's approximations, and the half_ builtins.
#include "math.h"

BUILTIN float native_divide(float a, float b) { return APPROXIMATE(div, a, b); }
BUILTIN float native_rsqrt(float x) { return APPROXIMATE(rsqrt, x); }
BUILTIN float native_sin(float x) { return APPROXIMATE(sin, x); }
BUILTIN float native_cos(float x) { return APPROXIMATE(cos, x); }
BUILTIN float native_exp2(float x) { return APPROXIMATE(ex2, x); }
BUILTIN float native_log2(float x) { return APPROXIMATE(lg2, x); }
BUILTIN float native_tan(float x) { return native_divide(native_sin(x), native_cos(x)); }
BUILTIN float native_exp(float x) { return native_exp2(x * M_LOG2E_F); }
BUILTIN float native_exp10(float x) { return native_exp2(x * (float)(M_LN10 / M_LN2)); }
BUILTIN float native_log(float x) { return native_log2(x) * M_LN2_F; }
BUILTIN float native_log10(float x) { return native_log2(x) * (float)(M_LN2 / M_LN10); }

// As with NVIDIA's, no option makes these flush denormals, which would save most of their instructions.
BUILTIN float native_sqrt(float x) { return __nvvm_sqrt_approx_f(x); }
BUILTIN float native_powr(float x, float y) { return __nvvm_ex2_approx_f(y * __nvvm_lg2_approx_f(x)); }

BUILTIN float native_recip(float x) {
  return __warpsim_flush_denormals() ? sfu_reciprocal(x) : PTX(float, "f", "rcp.approx.f32", "f", x);
}

BUILTIN float half_divide(float a, float b) { return divide(a, b); }
BUILTIN float half_recip(float x) { return native_recip(x); }
BUILTIN float half_sqrt(float x) { return native_sqrt(x); }
BUILTIN float half_rsqrt(float x) { return native_rsqrt(x); }
BUILTIN float half_exp(float x) { return native_exp(x); }
BUILTIN float half_exp2(float x) { return native_exp2(x); }
BUILTIN float half_exp10(float x) { return native_exp10(x); }

// Near their zeros the approximations of these are not even within the 8192 ulp allowed.
BUILTIN float half_sin(float x) { return sin(x); }
BUILTIN float half_cos(float x) { return cos(x); }
BUILTIN float half_tan(float x) { return tan(x); }
BUILTIN float half_log(float x) { return log(x); }
BUILTIN float half_log2(float x) { return log2(x); }
BUILTIN float half_log10(float x) { return log10(x); }
BUILTIN float half_powr(float x, float y) { return powr(x, y); }
