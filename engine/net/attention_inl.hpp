// Attention in floats, a few queries of one head at a time, with keys across the lanes.

// 2 to the power of x <= 0, within 4 parts in a million. Exactly 0 for a masked key, and for any
// weight so small that it could only breed denormals.
HWY_INLINE Floats power_of_two(Floats x) {
  const Floats rounder = hn::Set(kFloats, kRounder);
  const Floats whole = x + rounder;
  const Floats part = x - (whole - rounder);
  Floats power = hn::Set(kFloats, 9.5701019e-3F);
  GN_UNROLL for (const float term : {5.5917860e-2F, 2.4024745e-1F, 6.9312181e-1F, 9.9999926e-1F}) {
    power = hn::MulAdd(power, part, hn::Set(kFloats, term));
  }
  const Ints bits = hn::BitCast(kInts, power) + hn::ShiftLeft<23>(hn::BitCast(kInts, whole));
  return hn::IfThenElseZero(x > hn::Set(kFloats, -40), hn::BitCast(kFloats, bits));
}

constexpr int kScoreStride = kMaxPositions + kWidestVector;

// `bias` is the first row's; each later query sees the same table one key further on.
template <int kRows>
HWY_INLINE void softmax(float (&scores)[kRows][kScoreStride], int begin, int end, float scale,
                        const float* bias) {
  Floats peaks[kRows];
  Floats totals[kRows];
  GN_UNROLL for (Floats& peak : peaks) peak = hn::Set(kFloats, hwy::LowestValue<float>());
  for (int key = begin; key < end; key += kLanes) {
    GN_UNROLL for (int row = 0; row < kRows; ++row) {
      const Floats score = hn::MulAdd(hn::Load(kFloats, &scores[row][key]), hn::Set(kFloats, scale),
                                      hn::LoadU(kFloats, bias + key - row));
      hn::Store(score, kFloats, &scores[row][key]);
      peaks[row] = hn::Max(peaks[row], score);
    }
  }
  GN_UNROLL for (Floats& peak : peaks) peak = hn::MaxOfLanes(kFloats, peak);
  GN_UNROLL for (Floats& total : totals) total = hn::Zero(kFloats);
  for (int key = begin; key < end; key += kLanes) {
    GN_UNROLL for (int row = 0; row < kRows; ++row) {
      const Floats weight = power_of_two(hn::Load(kFloats, &scores[row][key]) - peaks[row]);
      hn::Store(weight, kFloats, &scores[row][key]);
      totals[row] += weight;
    }
  }
  GN_UNROLL for (Floats& total : totals) {
    total = hn::Set(kFloats, 1 / hn::GetLane(hn::SumOfLanes(kFloats, total)));
  }
  for (int key = begin; key < end; key += kLanes) {
    GN_UNROLL for (int row = 0; row < kRows; ++row) {
      hn::Store(hn::Load(kFloats, &scores[row][key]) * totals[row], kFloats, &scores[row][key]);
    }
  }
}

// A head narrower than a vector writes past its columns: into the next head's, which comes later,
// or zeros into the padding.
template <int kRows>
void attend_rows(const Attention& attention, int row, const FloatRows& out) {
  const FloatRows& values = attention.values;
  const int width = values.width / attention.heads;
  const float scale = std::numbers::log2e_v<float> / std::sqrt(static_cast<float>(width));
  const int slot = attention.first_slot + row;
  const int first = std::max(0, slot - attention.reach_back);
  const int begin = first / kLanes * kLanes;
  const int end = std::min(attention.slots, slot + kRows + attention.reach_ahead);
  HWY_ALIGN float scores[kRows][kScoreStride];
  for (int head = 0; head < attention.heads; ++head) {
    const int column = head * width;
    multiply<kRows>({attention.qkv.row(row) + column, attention.qkv.stride,
                     attention.keys + column * kMaxPositions, kMaxPositions, width, nullptr,
                     scores[0], kScoreStride},
                    begin, end);
    if (end % kLanes != 0 && attention.reach_ahead > 0) {
      const Floats never = hn::Set(kFloats, -std::numeric_limits<float>::infinity());
      GN_UNROLL for (float* each : scores) hn::StoreU(never, kFloats, each + end);
    }
    softmax(scores, begin, end, scale,
            attention.distances.data + head * DistanceTable::kWidth + kMaxPositions - slot);
    multiply<kRows>({scores[0] + first, kScoreStride, values.row(first) + column, values.stride,
                     end - first, nullptr, out.row(row) + column, out.stride},
                    0, width);
  }
}

// Turns four features of four keys into four keys of four features.
HWY_INLINE void transpose_keys(const float* from, std::ptrdiff_t stride, float* to) {
  const hn::FixedTag<float, 4> four;
  const auto zip = [four](auto& a, auto& b) HWY_ATTR {
    const auto lower = hn::InterleaveLower(four, a, b);
    b = hn::InterleaveUpper(four, a, b);
    a = lower;
  };
  hn::Vec<decltype(four)> rows[4];
  GN_UNROLL for (int row = 0; row < 4; ++row) rows[row] = hn::LoadU(four, from + row * stride);
  zip(rows[0], rows[2]);
  zip(rows[1], rows[3]);
  zip(rows[0], rows[1]);
  zip(rows[2], rows[3]);
  GN_UNROLL for (int row = 0; row < 4; ++row) hn::StoreU(rows[row], four, to + row * kMaxPositions);
}

void remember(const Attention& attention) {
  const FloatRows qkv = attention.qkv;
  const int width = attention.values.width;
  float* const keys = attention.keys + attention.first_slot;
  int row = 0;
  for (; row + 4 <= qkv.count; row += 4) {
    for (int index = 0; index < width; index += 4) {
      transpose_keys(qkv.row(row) + width + index, qkv.stride, keys + index * kMaxPositions + row);
    }
  }
  for (; row < qkv.count; ++row) {
    const float* key = qkv.row(row) + width;
    for (int index = 0; index < width; ++index) keys[index * kMaxPositions + row] = key[index];
  }
  for (row = 0; row < qkv.count; ++row) {
    std::copy_n(qkv.row(row) + 2 * width, width, attention.values.row(attention.first_slot + row));
  }
}

void attend(const Attention& attention, const FloatRows& out) GN_REALTIME {
  remember(attention);
  int row = 0;
  for (; row + kFloatTileRows <= out.count; row += kFloatTileRows) {
    attend_rows<kFloatTileRows>(attention, row, out);
  }
  for (; row < out.count; ++row) attend_rows<1>(attention, row, out);
}
