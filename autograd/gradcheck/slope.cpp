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

// Whether the secants keep growing as the step shrinks, with no sign of settling on a slope.
std::optional<Form> divergence(Line& line, Side side) {
  constexpr int stride = 2;
  constexpr int last = 8 * stride;
  if (line.ladder.top < last + stride) return std::nullopt;
  const double sign = std::copysign(1.0, line.at(side, 0));
  const auto rise = [&](int rung) { return sign * line.at(side, rung); };
  const auto growth = [&](int rung) {
    return rise(rung) / line.ladder.steps[rung] -
           rise(rung + stride) / line.ladder.steps[rung + stride];
  };
  for (int rung = 0; rung <= last; rung += stride) {
    const bool rises = rise(rung + stride) >= 0.99 * rise(rung);
    const bool is_signal = growth(rung) * line.ladder.steps[rung] > line.rounding(rise(rung), 0);
    if (!rises || !is_signal) return std::nullopt;
  }
  if (growth(last) > 2 * growth(0)) return std::nullopt;
  return rise(last / 2) < 1.1 * rise(0) ? Form::jump : Form::vertical;
}

// One estimate from the fits to the left, to the right and across.
Slope combine(Line& line, const Fit& left, const Fit& right, const Fit& both, double claim) {
  for (const auto& [side, fit] : {std::pair(Side::left, left), std::pair(Side::right, right)}) {
    // A jump too small to disturb the slope is the edge of a stair.
    if (fit.bound <= line.precision.passing * std::abs(fit.slope)) continue;
    if (const std::optional<Form> form = divergence(line, side)) return {.form = *form};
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

Slope careful_slope(Line& line, double claim, double noise) {
  for (int attempt = 0;; ++attempt) {
    const Climb both = climb(line, Side::both, noise);
    const Fit left = climb(line, Side::left, noise).best;
    const Fit right = climb(line, Side::right, noise).best;
    Slope slope = combine(line, left, right, both.best, claim);
    if (slope.is_singular() || !std::isfinite(claim)) return slope;

    const bool agrees = slope.allows(claim);
    // Stairs can explain a wrong claim, a change of slope at wider steps, or a seeming kink.
    const double bend = slope.form == Form::kink ? std::abs(left.slope - right.slope) : 0;
    const double hidden =
        agrees ? std::max(both.contradiction, bend) : std::abs(claim - slope.value);
    const std::optional<Stairs> stairs =
        hidden > 0 && attempt < 8 ? find_stairs(line, slope.value, hidden, noise) : std::nullopt;
    if (!stairs) return slope;
    // Coarse stairs may be meant, as in round(x) or fmod, so the slope of a tread is a right
    // answer. The coarsest are not rounding at all, unless it has swallowed the whole function.
    const double width = stairs->distance / line.ladder.steps[line.ladder.top];
    const bool is_coarse = width > 1e-4 && stairs->height > 1e-6 * std::max(line.magnitude, 1.0);
    if (is_coarse && (agrees || (width > 1e-2 && !both.best.flat))) return slope;
    noise = stairs->height;
  }
}

}  // namespace tapegrad::checker
