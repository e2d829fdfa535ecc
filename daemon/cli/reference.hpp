// `controls`: the reference page, made from the tables of controls and settings.
#pragma once

#include <string>

namespace ghostnote {

// docs/controls.md, which CI holds to this.
std::string reference_page();

}  // namespace ghostnote
