// The float matrix product, for attention and for the first and last layers, which are small and
// would lose most by rounding. A sum runs in the same order in every tile, so a row's result does
// not depend on how many rows there are.

constexpr int kFloatTileRows = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON ? 8 : 4;

// out = start + left × right, where `start` is one row or null.
struct Product {
  const float* left;
  std::ptrdiff_t left_stride;
  const float* right;
  std::ptrdiff_t right_stride;
  int depth;
  const float* start;
  float* out;
  std::ptrdiff_t out_stride;
};

template <int kRows, int kVectors>
HWY_INLINE void multiply_tile(const Product& product, int column) {
  Floats sums[kRows][kVectors];
  GN_UNROLL for (int vector = 0; vector < kVectors; ++vector) {
    const Floats start = product.start ? hn::Load(kFloats, product.start + column + vector * kLanes)
                                       : hn::Zero(kFloats);
    GN_UNROLL for (auto& row : sums) row[vector] = start;
  }
  const float* right = product.right + column;
  for (int index = 0; index < product.depth; ++index, right += product.right_stride) {
    GN_UNROLL for (int row = 0; row < kRows; ++row) {
      const Floats left = hn::Set(kFloats, product.left[row * product.left_stride + index]);
      GN_UNROLL for (int vector = 0; vector < kVectors; ++vector) {
        sums[row][vector] =
            hn::MulAdd(left, hn::LoadU(kFloats, right + vector * kLanes), sums[row][vector]);
      }
    }
  }
  float* out = product.out + column;
  const std::ptrdiff_t stride = product.out_stride;
  GN_UNROLL for (int row = 0; row < kRows; ++row, out += stride) {
    GN_UNROLL for (int vector = 0; vector < kVectors; ++vector) {
      hn::StoreU(sums[row][vector], kFloats, out + vector * kLanes);
    }
  }
}

// Columns from `column` to `end`, and on to a whole number of vectors.
template <int kRows, int kVectors = kRows == 1 ? 4 : 2>
HWY_INLINE void multiply(const Product& product, int column, int end) {
  for (; column + (kVectors - 1) * kLanes < end; column += kVectors * kLanes) {
    multiply_tile<kRows, kVectors>(product, column);
  }
  if constexpr (kVectors > 1) multiply<kRows, kVectors / 2>(product, column, end);
}

void float_linear(const PackedLinear& linear, const FloatRows& in,
                  const FloatRows& out) GN_REALTIME {
  const int width = padded(linear.outputs);
  const auto* bias = static_cast<const float*>(linear.data);
  const auto from = [&](int row) {
    return Product{in.row(row),   in.stride, bias + width, width,
                   linear.inputs, bias,      out.row(row), out.stride};
  };
  int row = 0;
  for (; row + kFloatTileRows <= in.count; row += kFloatTileRows) {
    multiply<kFloatTileRows>(from(row), 0, width);
  }
  for (; row < in.count; ++row) multiply<1>(from(row), 0, width);
}
