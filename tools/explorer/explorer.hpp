// The activation explorer: one web page that works offline.
#pragma once

#include <string>

namespace tapegrad::explorer {

/// Computes every curve and training run, and returns the page. It reseeds the random numbers.
[[nodiscard]] std::string page();

}  // namespace tapegrad::explorer
