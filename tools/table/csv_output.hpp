// Writing CSV that is safe to open in a spreadsheet.
#pragma once

#include <string>
#include <string_view>

namespace tapegrad::tools {

/// `text` as one cell of a comma-separated file. Text that a spreadsheet would run as a formula
/// gets an apostrophe in front. Numbers, negative ones too, stay as they are.
std::string csv_cell(std::string_view text);

}  // namespace tapegrad::tools
