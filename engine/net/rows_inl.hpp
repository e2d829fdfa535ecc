// Layer norm and rounding to 8 bits. Each measures all its rows before it changes any, so that the
// long chains of one row's reductions overlap with the next row's.

// Adding this leaves a small float's nearest integer in the low bits of the sum.
constexpr float kRounder = 0x1.8p23F;

void norm(const PackedNorm& weights, const FloatRows& in, const FloatRows& out) GN_REALTIME {
  constexpr float kEpsilon = 1e-5F;
  const int width = padded(in.width);
  const int count = in.count;
  const float share = 1 / static_cast<float>(in.width);
  HWY_ALIGN float means[kMaxPositions];
  HWY_ALIGN float scales[kMaxPositions];
  for (int row = 0; row < count; ++row) {
    const float* values = in.row(row);
    Floats sum = hn::Zero(kFloats);
    Floats squares = hn::Zero(kFloats);
    for (int column = 0; column < width; column += 2 * kLanes) {
      const Floats a = hn::Load(kFloats, values + column);
      const Floats b = hn::Load(kFloats, values + column + kLanes);
      sum += a + b;
      squares += hn::MulAdd(a, a, b * b);
    }
    const float mean = hn::GetLane(hn::SumOfLanes(kFloats, sum)) * share;
    const float variance = hn::GetLane(hn::SumOfLanes(kFloats, squares)) * share - mean * mean;
    means[row] = mean;
    scales[row] = 1 / std::sqrt(std::max(0.0F, variance) + kEpsilon);
  }
  const auto [gain, bias] = weights;
  for (int row = 0; row < count; ++row) {
    const float* values = in.row(row);
    float* results = out.row(row);
    const Floats mean = hn::Set(kFloats, means[row]);
    const Floats scale = hn::Set(kFloats, scales[row]);
    for (int column = 0; column < width; column += kLanes) {
      const Floats standard = (hn::Load(kFloats, values + column) - mean) * scale;
      hn::Store(
          hn::MulAdd(standard, hn::Load(kFloats, gain + column), hn::Load(kFloats, bias + column)),
          kFloats, results + column);
    }
  }
}

// Spreads each row over kZero ± 127, with 0 exactly on a byte, as most values after a ReLU are.
template <int kZero>
void quantise(const FloatRows& in, const ByteRows& out) GN_REALTIME {
  constexpr float kSteps = 252.9F;  // Leaves room to move by half a step.
  constexpr float kLeastRange = 1e-12F;
  const int width = padded(in.width);
  const int count = in.count;
  float scales[kMaxPositions];
  float shifts[kMaxPositions];
  for (int row = 0; row < count; ++row) {
    const float* values = in.row(row);
    Floats low = hn::Zero(kFloats);
    Floats high = hn::Set(kFloats, kLeastRange);
    for (int column = 0; column < width; column += 2 * kLanes) {
      const Floats a = hn::Load(kFloats, values + column);
      const Floats b = hn::Load(kFloats, values + column + kLanes);
      low = hn::Min(low, hn::Min(a, b));
      high = hn::Max(high, hn::Max(a, b));
    }
    const float lowest = hn::GetLane(hn::MinOfLanes(kFloats, low));
    const float highest = hn::GetLane(hn::MaxOfLanes(kFloats, high));
    const float step = (highest - lowest) * (1 / kSteps);
    scales[row] = 1 / step;
    shifts[row] = (kRounder + kZero) - 0.5F * (lowest + highest) * scales[row];
    out.ranges[row] = {step, (kRounder - shifts[row]) * step};
  }
  const hn::RebindToUnsigned<decltype(kInts)> words;
  const hn::Rebind<std::uint8_t, decltype(kInts)> bytes;
  for (int row = 0; row < count; ++row) {
    const float* values = in.row(row);
    auto* block = reinterpret_cast<std::uint8_t*>(out.row(row));
    const Floats scale = hn::Set(kFloats, scales[row]);
    const Floats shift = hn::Set(kFloats, shifts[row]);
    for (int column = 0; column < width; column += kBlockInputs) {
      GN_UNROLL for (int lane = 0; lane < kBlockInputs; lane += kLanes) {
        const Floats rounded = hn::MulAdd(hn::Load(kFloats, values + column + lane), scale, shift);
        hn::StoreU(hn::TruncateTo(bytes, hn::BitCast(words, rounded)), bytes,
                   block + column * kBandRows + lane);
      }
    }
  }
}
