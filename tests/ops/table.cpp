// Builds the op table once.
#include "rows.hpp"

const std::vector<ops::Op>& ops::table() {
  static const Table all;
  return all.rows;
}
