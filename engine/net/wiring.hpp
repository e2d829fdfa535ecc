// The network, written once. LibTorch's operations train it and the stage runtime's play it.
//
// An `Ops` gives three types of weights, each made from its name in the model file:
//   Linear  linear_weights(name, inputs, outputs)   name.weight [outputs, inputs], name.bias
//   Norm    norm_weights(name, width)               name.weight, name.bias; epsilon is 1e-5
//   Bias    bias_weights(name, heads, span)         name [heads, 2 span - 1], indexed by
//                                                   key - query + span - 1
// and the operations that `forward` calls, on activations of whatever types suit it.
#pragma once

#include <string>
#include <vector>

#include "engine/net/shape.hpp"

namespace ghostnote {

template <typename Ops>
struct Weights {
  struct Layer {
    typename Ops::Norm attention_norm;
    typename Ops::Linear qkv;  // All the queries, then keys, then values; heads side by side.
    typename Ops::Bias distance;
    typename Ops::Linear mix;
    typename Ops::Norm feed_norm;
    typename Ops::Linear up;
    typename Ops::Linear down;
  };

  template <typename Maker>
  Weights(const Shape& its_shape, Maker& maker)
      : shape(its_shape),
        embed(maker.linear_weights("embed", shape.inputs, shape.d_model)),
        final_norm(maker.norm_weights("final_norm", shape.d_model)),
        head(maker.linear_weights("head", shape.d_model, shape.outputs)) {
    const int width = shape.d_model;
    for (int index = 0; index < shape.layers; ++index) {
      const std::string name = "layers." + std::to_string(index) + ".";
      layers.push_back({maker.norm_weights(name + "attention_norm", width),
                        maker.linear_weights(name + "qkv", width, 3 * width),
                        maker.bias_weights(name + "distance", shape.heads, shape.span),
                        maker.linear_weights(name + "mix", width, width),
                        maker.norm_weights(name + "feed_norm", width),
                        maker.linear_weights(name + "up", width, shape.ff),
                        maker.linear_weights(name + "down", shape.ff, width)});
    }
  }

  Shape shape;
  typename Ops::Linear embed;
  typename Ops::Norm final_norm;
  typename Ops::Linear head;
  std::vector<Layer> layers;
};

// embed(w, x), head(w, x), linear(w, x)   x Wᵀ + b; the first two may keep more precision
// relu_linear(w, x)                       max(0, x Wᵀ + b)
// add_linear(stream, w, x)                stream += x Wᵀ + b, with dropout in training
// norm(w, stream), renorm(w, stream)      layer norm, as a result or in place
// read(stream)                            the stream as a linear's input
// relu_sinusoids(stream)                  stream = max(0, stream) + Vaswani's positions
// attend(w, qkv, layer)                   softmax(q kᵀ / √(d_model / heads) + bias) v
template <typename Ops, typename Input>
auto forward(Ops& ops, const Weights<Ops>& weights, const Input& input) {
  const bool post_norm = weights.shape.post_norm;
  auto stream = ops.embed(weights.embed, input);
  if (post_norm) ops.relu_sinusoids(stream);
  const auto block = [&](const auto& norm, const auto& out, const auto& body) {
    ops.add_linear(stream, out, body(post_norm ? ops.read(stream) : ops.norm(norm, stream)));
    if (post_norm) ops.renorm(norm, stream);
  };
  int index = 0;
  for (const auto& layer : weights.layers) {
    block(layer.attention_norm, layer.mix, [&](const auto& x) {
      return ops.attend(layer.distance, ops.linear(layer.qkv, x), index);
    });
    block(layer.feed_norm, layer.down, [&](const auto& x) { return ops.relu_linear(layer.up, x); });
    ++index;
  }
  ops.renorm(weights.final_norm, stream);
  return ops.head(weights.head, stream);
}

}  // namespace ghostnote
