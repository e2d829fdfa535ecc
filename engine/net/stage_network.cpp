#include "engine/net/stage_network.hpp"

#include <sys/mman.h>

#include <cassert>
#include <stdexcept>

#include "engine/net/stage_ops.hpp"
#include "engine/net/wiring.hpp"

namespace ghostnote {

// A step reads every weight once, so on small pages it would wait on address translation too.
class HugePages : public std::pmr::memory_resource {
  static constexpr std::size_t kPage = 2 << 20;

  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    bytes = (bytes + kPage - 1) / kPage * kPage;
    void* const pages = operator new (bytes, std::align_val_t{kPage});
    madvise(pages, bytes, MADV_HUGEPAGE);  // Only a wish: small pages work too.
    return pages;
  }
  void do_deallocate(void* pages, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    operator delete (pages, std::align_val_t{kPage});
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

namespace {

const Kernels& kernels_named(std::string_view target) {
  for (const Kernels* kernels : supported_kernels()) {
    if (target.empty() || kernels->name == target) return *kernels;
  }
  throw std::runtime_error("this processor cannot run the target " + std::string(target));
}

}  // namespace

struct PackedModel {
  PackedModel(const ModelFile& model, const Kernels& its_kernels)
      : kernels(its_kernels),
        memory(Packer::bytes_for(model.shape),
               model.shape.causal ? &pages : std::pmr::new_delete_resource()),
        weights([&] {
          Packer packer(model, kernels, memory);
          return Weights<StageOps>(model.shape, packer);
        }()) {}

  const Kernels& kernels;
  HugePages pages;
  std::pmr::monotonic_buffer_resource memory;
  Weights<StageOps> weights;
};

struct StageNetwork::State {
  explicit State(std::shared_ptr<const PackedModel> packed)
      : model(std::move(packed)), ops(model->weights.shape, model->kernels) {}

  std::shared_ptr<const PackedModel> model;
  StageOps ops;
};

std::vector<std::string_view> stage_targets() {
  std::vector<std::string_view> names;
  for (const Kernels* kernels : supported_kernels()) names.push_back(kernels->name);
  return names;
}

StageNetwork::StageNetwork(const ModelFile& model, std::string_view target) {
  check_network(model);
  state_ = std::make_unique<State>(std::make_shared<PackedModel>(model, kernels_named(target)));
}

StageNetwork::StageNetwork(const StageNetwork& other)
    : state_(std::make_unique<State>(other.state_->model)) {}

StageNetwork::~StageNetwork() = default;

const Shape& StageNetwork::shape() const noexcept { return state_->model->weights.shape; }

std::string_view StageNetwork::target() const noexcept { return state_->model->kernels.name; }

std::span<const float> StageNetwork::pass(std::span<const float> inputs) GN_REALTIME {
  assert(std::ssize(inputs) % shape().inputs == 0);
  assert(!inputs.empty() && std::ssize(inputs) <= kMaxPositions * shape().inputs);
  state_->ops.begin(0, false);
  return forward(state_->ops, state_->model->weights, inputs);
}

std::span<const float> StageNetwork::step(std::span<const float> inputs,
                                          std::int64_t position) GN_REALTIME {
  assert(shape().causal && std::ssize(inputs) == shape().inputs && position >= 0);
  state_->ops.begin(position, true);
  return forward(state_->ops, state_->model->weights, inputs);
}

}  // namespace ghostnote
