// The numbers behind each section of the page. Their layout is described in page/data.js.
#pragma once

#include <tapegrad/tapegrad.hpp>

#include <vector>

#include <nlohmann/json.hpp>

namespace tapegrad::explorer {

/// Keys keep their order, which is the order of the page's controls.
using Json = nlohmann::ordered_json;

/// A number to six significant digits, written as briefly as JSON allows.
Json brief(double value);
/// The same for each of a list.
Json brief(const std::vector<double>& values);
/// The same for each element, once rounded to so many decimal places.
Json brief(const Tensor& values, int decimals);

/// Each pointwise activation and two derivatives, at every stop of its sliders.
Json curves();
/// The activations of a whole vector, as one input moves.
Json vectors();
/// Fine tables of a few activations, from which the page reads each unit's output.
Json neurons();
/// Training runs, frame by frame.
Json learning();
/// Deep networks, by activation and initialiser.
Json depth();

}  // namespace tapegrad::explorer
