// Tells stairs from kinks and fast oscillation by zooming in: only a jump keeps its height.
#include <tapegrad/autograd/gradcheck/stairs.hpp>

#include <algorithm>

namespace tapegrad::checker {
namespace {

// Keeps the half of [from, to] with the largest fourth difference, which a cubic cannot cause,
// until the ends are neighbouring numbers. Gives up once what is left is lower than `least`.
std::optional<Stairs> find_jump(const Line& line, double from, double to, double least) {
  const double resolution = 8 * line.precision.epsilon * (line.ladder.position + std::abs(to));
  double spacing = (to - from) / 8;
  std::array<double, 9> y{};
  for (int i = 0; i < 9; i += 2) y[i] = line.change(from + i * spacing);
  while (true) {
    for (int i = 1; i < 9; i += 2) y[i] = line.change(from + i * spacing);
    int roughest = 0;
    double height = 0;
    for (int i = 0; i < 5; ++i) {
      const double fourth = std::abs(y[i] - 4 * y[i + 1] + 6 * y[i + 2] - 4 * y[i + 3] + y[i + 4]);
      if (!std::isfinite(fourth)) return std::nullopt;
      if (fourth / 3 > height) std::tie(roughest, height) = std::pair(i, fourth / 3);
    }
    if (height <= least) return std::nullopt;
    from += roughest * spacing;
    if (std::abs(spacing) <= resolution) return Stairs{height, std::abs(from + 2 * spacing)};
    const std::array<double, 9> old = y;
    for (int i = 0; i < 5; ++i) y[2 * i] = old[roughest + i];
    spacing /= 2;
  }
}

}  // namespace

std::optional<Stairs> find_stairs(Line& line, double visible, double hidden, double noise) {
  const double steepest = std::abs(visible) + hidden;
  int last = line.ladder.top;
  for (int rung = Fit::window - 1; rung <= last && rung < std::ssize(line.ladder.steps); ++rung) {
    if (line.fit(Side::both, rung).flat) last = std::max(last, rung + Fit::window);
    for (const Side side : {Side::right, Side::left}) {
      const double step = line.step(side, rung);
      const Fit fit = line.fit(side, rung);
      // A stair must be high enough to explain the hidden slope. It must also count for something
      // beside the function's own growth, or rounding far away would excuse a mistake here.
      const double growth = std::abs(line.at(side, rung)) - 10 * steepest * std::abs(step);
      const double least =
          std::max({hidden * std::abs(step) / 30, growth / 100, 2 * noise, 2 * fit.rounding});
      if (!(fit.residual > least / 100)) continue;
      const std::optional<Stairs> jump = find_jump(line, 0, step, least);
      if (!jump || jump->height > 100 * fit.residual) continue;  // nothing, or a pole
      const auto recurs = [&](double from) {
        const std::optional<Stairs> next = find_jump(line, from, 3 * from, jump->height / 50);
        return next && next->height < 1e3 * jump->height;
      };
      // One jump is part of the function, as in threshold. Stairs go on, though x may be at the
      // very edge of its own.
      for (double from = step; std::abs(from) <= 100 * std::abs(step); from *= 3) {
        if (recurs(from) && recurs(3 * from)) return Stairs{jump->height, std::abs(from)};
      }
    }
  }
  return std::nullopt;
}

double hidden_by_absorption(const Line& line, double missing) {
  const double epsilon = line.precision.epsilon;
  if (line.magnitude > 1e4 * epsilon || missing > 1e3 * epsilon) return 0;
  const double scale = std::max(line.ladder.position, 1.0);
  for (double distance = scale / 50; distance < 2 * scale; distance *= 1.1) {
    for (const double step : {distance, -distance}) {
      // The stair is as high as the rounding of numbers near 1, and far above that of f itself.
      const double own_rounding = epsilon * scale * (line.magnitude + std::abs(line.change(step)));
      const double least = std::max({missing * distance / 100, epsilon / 1e3, 1e3 * own_rounding});
      if (!(least < 1e3 * epsilon)) continue;
      const std::optional<Stairs> jump = find_jump(line, 0, step, least);
      if (jump && jump->height < 1e3 * epsilon) return 100 * jump->height / distance;
    }
  }
  return 0;
}

double hidden_by_saturation(Line& line, int rung, double claim) {
  const double scale = std::max({line.magnitude, line.ladder.position, 1.0});
  // With no move in sight, all that is known is that the terms of f may be as large as x, or 1.
  double hidden = claim == 0 ? 0 : 100 * line.precision.epsilon * scale / line.ladder.steps[rung];
  for (const Side side : {Side::left, Side::right}) {
    int moved = rung + 1;
    while (moved <= line.ladder.top && line.at(side, moved) == 0) ++moved;
    if (moved > line.ladder.top) continue;
    double inside = line.step(side, moved - 1);
    double outside = line.step(side, moved);
    for (int halving = 0; halving < 40; ++halving) {
      const double between = std::midpoint(inside, outside);
      (line.change(between) == 0 ? inside : outside) = between;
    }
    // A saturated function creeps off its level, a rounding error at a time.
    const double first_move = std::abs(line.change(outside));
    const double soon_after = std::abs(line.change(1.01 * outside));
    const bool creeps = first_move < 1e-6 * scale && soon_after < 100 * first_move;
    if (creeps && first_move >= line.precision.smallest)
      return 100 * first_move / std::abs(outside);
    hidden =
        std::min(hidden, 100 * line.precision.epsilon * std::abs(line.at(side, moved) / outside));
  }
  return hidden;
}

}  // namespace tapegrad::checker
