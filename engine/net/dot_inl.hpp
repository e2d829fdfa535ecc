// The 8-bit dot product, which Highway 1.0 lacks: the only code written for each instruction set.
//
// add<kGroup>(sums, weights, block) adds to each lane the products of that lane's four weights
// with inputs 4 kGroup to 4 kGroup + 3 of a block. Weights, and inputs less kZero, are within
// ±127, and every version is exact. A tile of kRows by kVectors sums suits the registers.

struct DotDefaults {
  static constexpr int kZero = 0;
  static constexpr int kRun = 4;
};

[[maybe_unused]] HWY_INLINE Ints spread_group(const std::int8_t* block, int group) {
  std::int32_t inputs = 0;
  std::memcpy(&inputs, block + 4 * group, sizeof inputs);
  return hn::Set(kInts, inputs);
}

#if HWY_TARGET == HWY_AVX3

struct Dot : DotDefaults {
  static constexpr std::string_view kName = "avx512-vnni";
  static constexpr int kRows = 8, kVectors = 2;
  static constexpr int kZero = 128;  // The instruction takes unsigned inputs.

  template <int kGroup>
  static HWY_INLINE Ints add(Ints sums, Ints weights, const std::int8_t* block) {
    asm("vpdpbusd %2, %1, %0"
        : "+v"(sums.raw)
        : "v"(spread_group(block, kGroup).raw), "v"(weights.raw));
    return sums;
  }
};

#elif HWY_TARGET == HWY_AVX2

struct Dot : DotDefaults {
  static constexpr std::string_view kName = "avx2";
  static constexpr int kRows = 4, kVectors = 2;

  // The multiplication wants one side unsigned, and would saturate past 127: move the signs over.
  template <int kGroup>
  static HWY_INLINE Ints add(Ints sums, Ints weights, const std::int8_t* block) {
    const __m256i inputs = _mm256_sign_epi8(spread_group(block, kGroup).raw, weights.raw);
    const __m256i pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(weights.raw), inputs);
    sums += Ints{_mm256_madd_epi16(pairs, _mm256_set1_epi16(1))};
    asm("" : "+x"(sums.raw));  // Or GCC regroups the additions and runs out of registers.
    return sums;
  }
};

#elif HWY_TARGET == HWY_NEON && HWY_ARCH_ARM_A64

struct Dotprod : DotDefaults {
  static constexpr std::string_view kName = "neon-dotprod";
  static constexpr int kRows = 4, kVectors = 4;

  template <int kGroup>
  static HWY_INLINE Ints add(Ints sums, Ints weights, const std::int8_t* block) {
    asm(".arch armv8.2-a+dotprod\n\tsdot %0.4s, %1.16b, %2.4b[%3]"
        : "+w"(sums.raw)
        : "w"(weights.raw), "w"(vld1q_s8(block)), "i"(kGroup));
    return sums;
  }
};

struct Dot : DotDefaults {
  static constexpr std::string_view kName = "neon";
  static constexpr int kRows = 4, kVectors = 4;
  static constexpr int kRun = 2;  // Each half of the weights meets one pair of inputs.

  template <int kGroup>
  static HWY_INLINE Ints add(Ints sums, Ints weights, const std::int8_t* block) {
    int16x8_t pairs = vreinterpretq_s16_s8(vld1q_s8(block));
    asm("" : "+w"(pairs));  // Or GCC takes each pair through a general register.
    const int8x8_t first = vreinterpret_s8_s16(vdup_laneq_s16(pairs, 2 * kGroup));
    const int8x16_t second = vreinterpretq_s8_s16(vdupq_laneq_s16(pairs, 2 * kGroup + 1));
    const int8x16_t bytes = vreinterpretq_s8_s32(weights.raw);
    const int16x8_t products = vmlal_high_s8(vmull_s8(vget_low_s8(bytes), first), bytes, second);
    return Ints(vpadalq_s16(sums.raw, products));
  }
};

#else

struct Dot : DotDefaults {
  static constexpr std::string_view kName = "portable";
  static constexpr int kRows = 1, kVectors = 2;

  template <int kGroup>
  static HWY_INLINE Ints add(Ints sums, Ints weights, const std::int8_t* block) {
    const hn::Repartition<std::int16_t, decltype(kInts)> shorts;
    const auto even = [](auto pairs) { return hn::ShiftRight<8>(hn::ShiftLeft<8>(pairs)); };
    const auto w = hn::BitCast(shorts, weights);
    const auto x = hn::BitCast(shorts, spread_group(block, kGroup));
    const Ints pairs =
        hn::BitCast(kInts, even(w) * even(x) + hn::ShiftRight<8>(w) * hn::ShiftRight<8>(x));
    return sums + hn::ShiftRight<16>(hn::ShiftLeft<16>(pairs)) + hn::ShiftRight<16>(pairs);
  }
};

#endif
