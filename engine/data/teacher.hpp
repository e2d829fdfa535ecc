// Distillation: a groove transformer, which hears the taps to come, guides a causal model.
#pragma once

#include "engine/data/examples.hpp"
#include "engine/models/model.hpp"

namespace ghostnote {

// Moves each hit that `batch` asks for towards the teacher's chance of it, by `share`.
void lean_on_teacher(Batch& batch, const Model& teacher, float share);

}  // namespace ghostnote
