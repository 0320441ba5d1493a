// Chooses among the fits. Small steps are noisy; large ones cross kinks and step over detail.
#include <tapegrad/autograd/gradcheck/slope.hpp>
#include <tapegrad/autograd/gradcheck/stairs.hpp>

#include <algorithm>

namespace tapegrad::checker {
namespace {

constexpr int lowest_window = Fit::window - 1;

Slope slope_from(const Line& line, const Fit& fit, Form form) {
  return {form, fit.slope, fit.bound, std::max(std::abs(fit.slope) - fit.bound, 0.0),
          line.ladder.steps[fit.rung]};
}

Slope exactly_flat() { return {.form = Form::flat, .value = 0, .bound = 0}; }

// Whether steps far below a window see the same slope, so that no narrow feature hides in it.
bool holds_below(Line& line, const Fit& fit) {
  for (int rung = fit.rung - 18; rung >= 0 && rung > fit.rung - 40; rung -= 9) {
    const double step = line.ladder.steps[rung];
    const double rise = (line.at(Side::right, rung) - line.at(Side::left, rung)) / 2;
    const double slack = 8 * std::max(fit.residual, fit.rounding) + fit.bound * step;
    if (!(std::abs(rise - fit.slope * step) <= slack)) return false;
  }
  return true;
}

bool never_moves(const Line& line) {
  const int middle = line.ladder.middle;
  for (const int rung :
       {middle, middle + 3, line.ladder.top, middle - 9, middle - 18, middle - 36}) {
    const double step = line.ladder.steps[std::max(rung, 0)];
    if (line.change(step) != 0 || line.change(-step) != 0) return false;
  }
  return true;
}

struct Climb {
  Fit best;
  double contradiction = 0;  // by how much the fit that ended the climb differed
};

// Climbs from the smallest steps and keeps the tightest fit, until one contradicts those before it.
// Noise seen in one window is taken to be in all above it.
Climb climb(Line& line, Side side, double noise) {
  Climb result;
  double low = -INFINITY;
  double high = INFINITY;
  for (int rung = lowest_window; rung <= line.ladder.top; ++rung) {
    const Fit fit = line.fit(side, rung, noise);
    if (!fit.exists()) break;
    low = std::max(low, fit.slope - fit.bound);
    high = std::min(high, fit.slope + fit.bound);
    if (low > high) return {result.best, std::abs(fit.slope - result.best.slope)};
    if (fit.bound <= result.best.bound) result.best = fit;
    noise = std::max(noise, fit.residual);
  }
  return result;
}

// Whether the secants keep drifting as the step shrinks, with no sign of settling on a slope.
std::optional<Form> divergence(Line& line, Side side) {
  constexpr int stride = 2;
  constexpr int last = 8 * stride;
  if (line.ladder.top < last + stride) return std::nullopt;
  const auto secant = [&](int rung) { return line.at(side, rung) / line.ladder.steps[rung]; };
  const double sign = std::copysign(1.0, secant(0) - secant(stride));
  const auto drift = [&](int rung) { return sign * (secant(rung) - secant(rung + stride)); };
  for (int rung = 0; rung <= last; rung += stride) {
    const double rise = line.at(side, rung);
    const bool keeps_rising = line.at(side, rung + stride) / rise >= 0.99;
    const bool is_signal =
        drift(rung) * line.ladder.steps[rung] > line.rounding(std::abs(rise), secant(rung));
    if (!keeps_rising || !is_signal) return std::nullopt;
  }
  if (drift(last) > 8 * drift(0)) return std::nullopt;
  return drift(last) < drift(0) / 5000 ? Form::jump : Form::vertical;  // a jump's falls as 1 / step
}

// Whether the function swings widely between neighbouring numbers, as a slope this steep would make
// it. No step can then follow it: sin(x) at 1e16, or a chaotic map.
bool outruns_the_ladder(Line& line, double claim) {
  if (line.ladder.top < lowest_window) return false;
  const Fit fit = line.fit(Side::both, lowest_window);
  return fit.residual > 1e-3 * std::max(line.magnitude, 1.0) &&
         std::abs(claim) * line.ladder.steps[lowest_window] > fit.residual &&
         fit.bound > std::abs(fit.slope) / 10;
}

// One estimate from the fits to the left, to the right and across.
Slope combine(Line& line, const Fit& left, const Fit& right, const Fit& both, double claim) {
  for (const auto& [side, fit] : {std::pair(Side::left, left), std::pair(Side::right, right)}) {
    const std::optional<Form> form = divergence(line, side);
    // A jump too small to disturb the slope is the edge of a stair.
    const bool is_slight = fit.bound <= line.precision.passing * std::abs(fit.slope);
    if (form && !(form == Form::jump && is_slight)) return {.form = *form};
  }
  const Fit& tighter = left.bound < right.bound ? left : right;
  if (!tighter.exists()) return {};
  if (!left.exists() || !right.exists()) return slope_from(line, tighter, Form::edge);
  if (left.contradicts(right)) {
    const auto [low, high] = std::minmax(left.slope, right.slope);
    const double bound = std::max(left.bound, right.bound);
    const auto is_claim = [&](double slope) { return std::abs(claim - slope) <= bound; };
    return {.form = Form::kink,
            .value = std::clamp(claim, low, high),
            .bound = bound,
            .steepest = std::max({-low, high, bound}) - bound,
            .is_usual = is_claim(low) || is_claim(high) || is_claim(std::midpoint(low, high))};
  }
  if (both.flat) {
    const double hidden = hidden_by_saturation(line, both.rung, claim);
    if (claim == 0 && hidden == 0) return exactly_flat();
    Slope slope = slope_from(line, both, Form::smooth);
    slope.bound += hidden;
    return slope;
  }
  // One side may vouch for a claim. It cannot refute one, which might be the other side's slope.
  const bool vouches = tighter.bound < both.bound && tighter.allows(claim);
  return slope_from(line, vouches ? tighter : both, Form::smooth);
}

}  // namespace

std::optional<Slope> quick_slope(Line& line, double claim, double largest) {
  if (claim == 0 && never_moves(line)) return exactly_flat();
  // A block must get below its many kinks. That far down, one entry may sit on a single stair.
  const int lowest = std::max(lowest_window, largest > 0 ? 0 : line.ladder.middle - 8);
  const double tight = line.precision.tight;
  const double enough = line.precision.passing * largest / 4;
  Fit best;
  for (int rung = line.ladder.middle; rung >= lowest; --rung) {
    const Fit fit = line.fit(Side::both, rung);
    if (!fit.exists()) continue;
    if (fit.bound < best.bound) best = fit;
    if (best.bound <= tight * (largest > 0 ? largest : std::abs(best.slope))) break;
    if (best.bound <= enough && (!best.allows(claim) || fit.bound > 3 * best.bound)) break;
    if (fit.residual <= fit.rounding) break;  // smaller steps would only add noise
  }
  const bool is_good = best.bound <= std::max(enough, tight * std::abs(best.slope));
  if (!is_good || !holds_below(line, best)) return std::nullopt;
  return slope_from(line, best, Form::smooth);
}

std::optional<Slope> narrow_slope(Line& line, double noise) {
  Fit best;
  for (int rung = lowest_window; rung <= line.ladder.top; ++rung) {
    const Fit fit = line.fit(Side::both, rung, noise);
    if (!fit.exists() || fit.residual > 10 * std::max(noise, fit.rounding)) break;
    if (fit.bound < best.bound) best = fit;
  }
  if (!best.exists()) return std::nullopt;
  return slope_from(line, best, Form::smooth);
}

Slope careful_slope(Line& line, double claim, double noise) {
  for (int attempt = 0;; ++attempt) {
    const Climb both = climb(line, Side::both, noise);
    const Fit left = climb(line, Side::left, noise).best;
    const Fit right = climb(line, Side::right, noise).best;
    Slope slope = combine(line, left, right, both.best, claim);
    if (slope.is_singular() || !std::isfinite(claim)) return slope;

    const bool agrees = slope.allows(claim);
    if (!agrees && outruns_the_ladder(line, claim)) return {Form::smooth, slope.value, INFINITY};
    // Stairs can explain a wrong claim, a change of slope at wider steps, or a seeming kink.
    const double bend = slope.form == Form::kink ? std::abs(left.slope - right.slope) : 0;
    const double hidden =
        agrees ? std::max(both.contradiction, bend) : std::abs(claim - slope.value);
    const std::optional<Stairs> stairs =
        hidden > 0 && attempt < 8 ? find_stairs(line, slope.value, hidden, noise) : std::nullopt;
    if (!stairs) return slope;
    // High stairs may be meant, as in round(x) or fmod. Where they are wide, the slope of a tread
    // is the truth, unless the claim differs from it by just their mean slope. Where they are
    // narrow, it is in doubt. All other stairs are noise.
    const bool is_high = stairs->height > 1e-6 * std::max(line.magnitude, 1.0);
    const bool is_wide = stairs->distance > 1e-2 * line.ladder.steps[line.ladder.top];
    const double share = stairs->height / stairs->distance / hidden;
    if (is_high && is_wide && (agrees || share < 0.05 || share > 4)) return slope;
    if (is_high && agrees && attempt == 0) return {Form::smooth, slope.value, slope.bound + hidden};
    noise = stairs->height;
  }
}

}  // namespace tapegrad::checker
