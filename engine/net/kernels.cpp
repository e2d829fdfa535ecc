// Highway compiles this file once for each target, so the *_inl.hpp headers have no guards.
#include "engine/net/kernels.hpp"

#include <sys/auxv.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>

#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_BROKEN_EMU128 0   // The GCC bug that Highway steers round is in MulHigh, unused here.
#define HWY_IS_DEBUG_BUILD 0  // Its assertions are all that would need libhwy.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/net/kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// A tile's sums stay in registers only if the loops over them are unrolled.
#ifndef GN_UNROLL
#define GN_UNROLL _Pragma("GCC unroll 16")
#endif

HWY_BEFORE_NAMESPACE();
namespace ghostnote::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<std::int32_t> kInts;
constexpr int kLanes = hn::MaxLanes(kFloats);
using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;

// clang-format off
#include "engine/net/dot_inl.hpp"
#include "engine/net/byte_linear_inl.hpp"
#include "engine/net/float_linear_inl.hpp"
#include "engine/net/rows_inl.hpp"
#include "engine/net/attention_inl.hpp"
// clang-format on

template <typename Dot>
constexpr Kernels kKernels{.name = Dot::kName,
                           .lanes = kLanes,
                           .panel_outputs = Dot::kVectors* kLanes,
                           .run = Dot::kRun,
                           .linear = byte_linear<Dot>,
                           .float_linear = float_linear,
                           .norm = norm,
                           .quantise = quantise<Dot::kZero>,
                           .attend = attend};

}  // namespace
}  // namespace ghostnote::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ghostnote {

// Highway's own dispatch knows of neither VNNI alone nor dotprod.
std::vector<const Kernels*> supported_kernels() {
  std::vector<const Kernels*> found;
#if HWY_TARGETS & ~HWY_TARGET & HWY_AVX3
  if (__builtin_cpu_supports("avx512vnni")) found.push_back(&N_AVX3::kKernels<N_AVX3::Dot>);
#endif
#if HWY_TARGETS & ~HWY_TARGET & HWY_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    found.push_back(&N_AVX2::kKernels<N_AVX2::Dot>);
  }
#endif
#if HWY_TARGET == HWY_NEON && HWY_ARCH_ARM_A64
  if (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) found.push_back(&N_NEON::kKernels<N_NEON::Dotprod>);
#endif
  found.push_back(&HWY_NAMESPACE::kKernels<HWY_NAMESPACE::Dot>);
  return found;
}

}  // namespace ghostnote
#endif
