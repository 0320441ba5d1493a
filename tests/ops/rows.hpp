// What the rows of the op table are written with: domains, shapes, and a builder.
#pragma once

#include <tapegrad/tapegrad.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "table.hpp"

namespace ops {

namespace tg = tapegrad;
namespace F = tg::nn::functional;
namespace ref = reference;
using enum Kind;
using ref::Real;
using ref::require;
using ref::Values;
using Run = std::vector<Real>;
using T = const Tensor&;
using V = const Values&;

inline constexpr Domain any{-4, 4};
inline constexpr Domain wide{-8, 8};
inline constexpr Domain positive{0.2, 3};
inline constexpr Domain probability{0.02, 0.98};

// Lengths are odd, so that each SIMD loop has a tail. The large cases are split between threads.
inline const Cases one_input{{{{}}, {{0}}, {{2, 3}}, {{19}}}, {{{3, 67}}}, {{{211, 331}}}};
inline const Cases same_shapes{
    {{{}, {}}, {{2, 3}, {2, 3}}, {{9}, {9}}}, {{{5, 67}, {5, 67}}}, {{{211, 331}, {211, 331}}}};
inline const Cases broadcasts{
    {{{}, {}},
     {{0, 2}, {2}},
     {{2, 3}, {2, 3}},
     {{}, {3}},
     {{3}, {1}},
     {{2, 3}, {3}},
     {{3}, {2, 3}},
     {{2, 3}, {2, 1}},
     {{2, 1}, {2, 3}},
     {{2, 1}, {3}},
     {{2, 1, 2}, {3, 1}},
     {{2, 2, 2}, {2, 1}}},
    {{{5, 67}, {5, 67}}, {{5, 67}, {67}}, {{5, 1}, {5, 67}}, {{}, {335}}, {{5, 1, 19}, {3, 1}}},
    {{{211, 331}, {211, 331}}, {{211, 331}, {331}}, {{211, 1}, {211, 331}}}};
inline const Cases matrices{{{{1, 1}}, {{3, 4}}, {{4, 1}}, {{2, 3, 2}}},
                            {{{19, 37}}, {{5, 7, 18}}},
                            {{{211, 332}}, {{20001, 4}}, {{2, 25002}}, {{5, 101, 102}}}};
inline const Cases empty_matrices{{{{0, 3}}, {{3, 0}}}};

// An op that costs more for each element reaches the threads with a quarter of the first dim.
inline Cases costly(Cases cases) {
  for (std::vector<Shape>& shapes : cases.sweep) {
    for (Shape& shape : shapes) {
      if (shape.size() > 1 && shape[0] > 200) shape[0] = shape[0] / 4 + 1;
    }
  }
  return cases;
}

inline Cases operator+(Cases a, const Cases& b) {
  a.small.insert(a.small.end(), b.small.begin(), b.small.end());
  return a;
}

inline Real sum(const Run& run) { return std::accumulate(run.begin(), run.end(), Real{0}); }
inline Real mean(const Run& run) { return sum(run) / run.size(); }
inline Real sigmoid(Real x) { return 1 / (1 + std::exp(-x)); }
inline Real softplus(Real x) { return std::log1p(std::exp(x)); }
inline Real leaky(Real x, Real slope) { return x > 0 ? x : slope * x; }
inline Values exp(V x) {
  return ref::map(x, [](Real v) { return std::exp(v); });
}
inline Values negated(V x) { return ref::map(x, std::negate<>()); }

inline Values log_softmax(V x, int dim) {
  return ref::map(x, ref::reduce(exp(x), dim, true, sum),
                  [](Real v, Real total) { return v - std::log(total); });
}

inline Values slice(V x, int dim, std::size_t start, std::size_t end) {
  require(start <= x.shape[ref::axis(x, dim)]);
  ref::Dims positions;
  for (std::size_t i = start; i < std::min(end, x.shape[ref::axis(x, dim)]); ++i)
    positions.push_back(i);
  return ref::select(x, dim, positions);
}

class Table {
 public:
  std::vector<Op> rows;

  Table() {
    add_arithmetic();
    add_functions();
    add_activations();
    add_reductions();
    add_views();
    add_layers();
    add_losses();
  }

 private:
  void one(const std::string& name, Kind kind, Domain domain, const Cases& cases,
           const std::function<Tensor(T)>& f, const std::function<Values(V)>& expected) {
    rows.push_back({name,
                    kind,
                    {domain},
                    kind == rounded ? costly(cases) : cases,
                    [=](const Tensors& in) { return f(in[0]); },
                    [=](const Arguments& in) { return expected(in[0]); }});
  }
  void two(const std::string& name, Kind kind, const std::vector<Domain>& domains,
           const Cases& cases, const std::function<Tensor(T, T)>& f,
           const std::function<Values(V, V)>& expected) {
    rows.push_back({name, kind, domains, kind == rounded ? costly(cases) : cases,
                    [=](const Tensors& in) { return f(in[0], in[1]); },
                    [=](const Arguments& in) { return expected(in[0], in[1]); }});
  }
  void pointwise(const std::string& name, Domain domain, const std::function<Tensor(T)>& f,
                 const ref::Unary& expected, Kind kind = rounded) {
    one(name, kind, domain, one_input, f, [=](V x) { return ref::map(x, expected); });
  }
  void pairwise(const std::string& name, Kind kind, const std::vector<Domain>& domains,
                const std::function<Tensor(T, T)>& f, const ref::Binary& expected) {
    two(name, kind, domains, broadcasts, f, [=](V a, V b) { return ref::map(a, b, expected); });
  }
  void activation(const std::string& name, const std::vector<double>& parameters,
                  const ref::Unary& expected) {
    pointwise(name, wide, tg::nn::activation(name, parameters), expected);
  }

  void add_arithmetic();
  void add_functions();
  void add_activations();
  void add_reductions();
  void add_views();
  void add_layers();
  void add_losses();
};

}  // namespace ops
