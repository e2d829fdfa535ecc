// The 8-bit matrix product, with scaling, bias, and ReLU or the residual sum on the way out.

// kRows positions by one panel of outputs.
template <typename Dot, int kRows>
class ByteTile {
 public:
  static constexpr int kOutputs = Dot::kVectors * kLanes;
  static constexpr int kHeaderBytes = PackedLinear::kPanelFloats * kOutputs * sizeof(float);
  static constexpr int kBlockBytes = kBlockInputs * kOutputs;

  // Each block also asks for kFetchBytes from `ahead`: weights that will soon be wanted.
  template <int kFetchBytes>
  static HWY_INLINE void run(const std::int8_t* panel, const ByteRows& in, int row, float* out,
                             std::ptrdiff_t stride, Finish finish, const std::int8_t* ahead) {
    ByteTile tile;
    const std::int8_t* weights = panel + kHeaderBytes;
    const std::int8_t* const end = weights + padded(in.width) * kOutputs;
    const std::int8_t* block = in.row(row);
    do {
      GN_UNROLL for (int byte = 0; byte < kFetchBytes; byte += kCacheLine) {
        hwy::Prefetch(ahead + byte);
      }
      tile.template add<0>(weights, block);
      tile.template add<1>(weights, block);
      tile.template add<2>(weights, block);
      tile.template add<3>(weights, block);
      ahead += kFetchBytes;
      block += kBandRows * kBlockInputs;
      weights += kBlockBytes;
    } while (weights != end);
    const auto* header = reinterpret_cast<const float*>(panel);
    switch (finish) {
      case Finish::kStore:
        return tile.template store<Finish::kStore>(header, in.ranges + row, out, stride);
      case Finish::kRelu:
        return tile.template store<Finish::kRelu>(header, in.ranges + row, out, stride);
      case Finish::kAdd:
        return tile.template store<Finish::kAdd>(header, in.ranges + row, out, stride);
    }
  }

 private:
  // A single row would wait on its own additions, so it keeps a sum for each group of a block.
  static constexpr int kChains = kRows == 1 ? 8 / Dot::kVectors : 1;

  HWY_INLINE ByteTile() {
    GN_UNROLL for (auto& row : sums_) { GN_UNROLL for (Ints& sum : row) sum = hn::Zero(kInts); }
  }

  template <int kGroup>
  HWY_INLINE void add(const std::int8_t* weights, const std::int8_t* block) {
    const hn::Repartition<std::int8_t, decltype(kInts)> bytes;
    GN_UNROLL for (int row = 0; row < kRows; ++row) {
      GN_UNROLL for (int vector = 0; vector < Dot::kVectors; ++vector) {
        const auto packed = hn::Load(bytes, weights + 4 * (kGroup * kOutputs + vector * kLanes));
        Ints& sum = sums_[row + kGroup % kChains][vector];
        sum =
            Dot::template add<kGroup>(sum, hn::BitCast(kInts, packed), block + row * kBlockInputs);
      }
    }
  }

  template <Finish kFinish>
  HWY_INLINE void store(const float* HWY_RESTRICT header,
                        const ByteRows::Range* HWY_RESTRICT ranges, float* HWY_RESTRICT out,
                        std::ptrdiff_t stride) const {
    GN_UNROLL for (int row = 0; row < kRows; ++row, out += stride) {
      const Floats step = hn::Set(kFloats, ranges[row].step);
      const Floats base = hn::Set(kFloats, ranges[row].base);
      GN_UNROLL for (int vector = 0; vector < Dot::kVectors; ++vector) {
        const int column = vector * kLanes;
        Ints sum = sums_[row][vector];
        GN_UNROLL for (int chain = 1; chain < kChains; ++chain) sum += sums_[chain][vector];
        Floats value = hn::MulAdd(hn::ConvertTo(kFloats, sum), step,
                                  base * hn::Load(kFloats, header + kOutputs + column));
        value = hn::MulAdd(value, hn::Load(kFloats, header + column),
                           hn::Load(kFloats, header + 2 * kOutputs + column));
        if (kFinish == Finish::kRelu) value = hn::Max(value, hn::Zero(kFloats));
        if (kFinish == Finish::kAdd) value += hn::Load(kFloats, out + column);
        hn::Store(value, kFloats, out + column);
      }
    }
  }

  Ints sums_[kRows * kChains][Dot::kVectors];
};

// Matrices lie in their order of use, so fetching past the end of one starts on the next.
template <typename Dot>
void byte_linear(const PackedLinear& linear, const ByteRows& in, const FloatRows& out,
                 Finish finish) GN_REALTIME {
  using Tile = ByteTile<Dot, Dot::kRows>;
  using Single = ByteTile<Dot, 1>;
  constexpr int kUsualTiles = 32 / Dot::kRows;  // They share the fetching of the next panel.
  constexpr int kStreamLead = 8192;
  const int weight_bytes = padded(in.width) * Tile::kOutputs;
  const int panel_bytes = Tile::kHeaderBytes + weight_bytes;
  const auto* panel = static_cast<const std::int8_t*>(linear.data);
  for (int column = 0; column < padded(linear.outputs); column += Tile::kOutputs) {
    int row = 0;
    if constexpr (Dot::kRows > 1) {
      const std::int8_t* ahead = panel + panel_bytes;
      for (; row + Dot::kRows <= in.count; row += Dot::kRows, ahead += weight_bytes / kUsualTiles) {
        Tile::template run<Tile::kBlockBytes / kUsualTiles>(panel, in, row, out.row(row) + column,
                                                            out.stride, finish, ahead);
      }
    }
    for (; row < in.count; ++row) {
      Single::template run<Tile::kBlockBytes>(panel, in, row, out.row(row) + column, out.stride,
                                              finish, panel + kStreamLead);
    }
    panel += panel_bytes;
  }
}
