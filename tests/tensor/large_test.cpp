// Results too large for any cache are stored another way, and must come out the same.
#include <tapegrad/tapegrad.hpp>

#include "support/catch.hpp"

namespace tg = tapegrad;

TEST_CASE("a huge broadcast product equals its parts, whether or not its rows are aligned") {
  const int columns = GENERATE(256, 259);
  const tg::Tensor x = tg::randn({20'000, columns});
  const tg::Tensor row = tg::randn({columns});
  tg::Tensors parts;
  for (int top = 0; top < x.size(0); top += 1000)
    parts.push_back(x.slice(0, top, top + 1000) * row - 1);
  CHECK(tg::ne(x * row - 1, tg::cat(parts)).max().item() == 0);
}
