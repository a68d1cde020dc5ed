// What the builtins of cl_khr_fp16 share.
#pragma once

#include "../common.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define SIGN_BIT 0x8000
#define FOR_EACH_VECTOR(M) M(2) M(3) M(4) M(8) M(16)
#define FOR_EACH_SIZE(M) M() FOR_EACH_VECTOR(M)
