// The stage runtime's arithmetic, compiled once for each instruction set. Any thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/base/realtime.hpp"
#include "engine/net/shape.hpp"

namespace ghostnote {

inline constexpr int kCacheLine = 64;
inline constexpr int kWidestVector = 16;  // In floats.
inline constexpr int kBlockInputs = 16;   // The 8-bit kernel takes this many inputs in one turn.
inline constexpr int kBandRows = 8;

// `unit` is a power of two.
constexpr int round_up(int value, int unit) noexcept { return (value + unit - 1) & -unit; }

// Rows of activations and weights are filled up with zeros to this width, so no loop has a tail.
constexpr int padded(int width) noexcept { return round_up(width, 2 * kWidestVector); }

// One row for each position.
struct FloatRows {
  float* data;
  int count;
  int width;
  std::ptrdiff_t stride;

  float* row(int index) const noexcept { return data + index * stride; }
};

// Rows in 8 bits, each with its own range, so that no position affects another's rounding.
struct ByteRows {
  struct Range {  // value = byte * step + base
    float step;
    float base;
  };

  std::int8_t* data;
  Range* ranges;
  int count;
  int width;

  // The rows of a band take turns, a block each, so the kernel reads them as one stream.
  std::int8_t* row(int index) const noexcept {
    return data + index / kBandRows * kBandRows * padded(width) + index % kBandRows * kBlockInputs;
  }
};

// A matrix in 8 bits is a run of panels, each for `Kernels::panel_outputs` outputs:
//   float scale[outputs], sum_of_bytes[outputs], bias[outputs]
//   int8  weight[inputs / 4][outputs / lanes][4 / run][lanes][run]
// One that keeps its floats is bias[outputs], weight[inputs][outputs].
struct PackedLinear {
  static constexpr int kPanelFloats = 3;

  int inputs;
  int outputs;
  const void* data;
};

struct PackedNorm {
  const float* gain;
  const float* bias;
};

// For each head, the bias in powers of two at [key - query + kMaxPositions], and minus infinity
// where attention does not reach.
struct DistanceTable {
  static constexpr int kWidth = 2 * kMaxPositions;

  const float* data;
};

struct Attention {
  FloatRows qkv;
  int heads;
  int first_slot;  // Where the first row's key and value go.
  int slots;       // How many hold a key by then.
  int reach_back;  // Bounds on a query's distance to its keys, in slots, which only save work.
  int reach_ahead;
  DistanceTable distances;
  float* keys;       // [padded(d_model)][kMaxPositions]
  FloatRows values;  // A row for each slot, and a vector of zeros after each.
};

enum class Finish { kStore, kRelu, kAdd };

struct Kernels {
  std::string_view name;
  int lanes;
  int panel_outputs;
  int run;  // How many weights of one output lie together.

  void (*linear)(const PackedLinear&, const ByteRows& in, const FloatRows& out, Finish) GN_REALTIME;
  void (*float_linear)(const PackedLinear&, const FloatRows& in, const FloatRows& out) GN_REALTIME;
  void (*norm)(const PackedNorm&, const FloatRows& in, const FloatRows& out) GN_REALTIME;
  void (*quantise)(const FloatRows& in, const ByteRows& out) GN_REALTIME;
  // `out` needs a vector of room after each row.
  void (*attend)(const Attention&, const FloatRows& out) GN_REALTIME;
};

// Those that this CPU can run, fastest first.
std::vector<const Kernels*> supported_kernels();

}  // namespace ghostnote
