// The op table's rows for reductions, the softmax family, views and joins.
#include "rows.hpp"

namespace ops {
namespace {

Real argmax(const Run& run) {
  require(!run.empty());
  return std::max_element(run.begin(), run.end()) - run.begin();
}
Real max(const Run& run) { return run[static_cast<std::size_t>(argmax(run))]; }
Real min(const Run& run) {
  require(!run.empty());
  return *std::min_element(run.begin(), run.end());
}
Values unsqueeze(Values x, std::size_t at) {
  require(at <= x.shape.size());
  x.shape.insert(x.shape.begin() + static_cast<std::ptrdiff_t>(at), 1);
  return x;
}

}  // namespace

void Table::add_reductions() {
  const auto whole = [](Real (*f)(const Run&)) {
    return [=](V x) { return Values{{}, {f(x.elements)}}; };
  };
  const Cases all = matrices + Cases{{{{}}, {{19}}}};
  one(
      "sum", summed, any, all + empty_matrices, [](T x) { return x.sum(); }, whole(sum));
  one(
      "mean", summed, any, all, [](T x) { return x.mean(); }, whole(mean));
  one(
      "max", exact, any, all, [](T x) { return x.max(); }, whole(max));
  one(
      "min", exact, any, all, [](T x) { return x.min(); }, whole(min));
  for (const int dim : {0, 1, -1}) {
    const bool keep = dim == 1;
    const std::string along = " along " + std::to_string(dim);
    const auto each = [=](Real (*f)(const Run&)) {
      return [=](V x) {
        require(f == sum || f == mean || x.shape[ref::axis(x, dim)] > 0);
        return ref::reduce(x, dim, keep, f);
      };
    };
    one(
        "sum" + along, summed, any, matrices + empty_matrices,
        [=](T x) { return x.sum(dim, keep); }, each(sum));
    one(
        "mean" + along, summed, any, matrices, [=](T x) { return x.mean(dim, keep); }, each(mean));
    one(
        "max" + along, exact, any, matrices, [=](T x) { return x.max(dim, keep); }, each(max));
    one(
        "min" + along, exact, any, matrices, [=](T x) { return x.min(dim, keep); }, each(min));
    one(
        "argmax" + along, exact, any, matrices,
        [=](T x) { return x.argmax(dim, keep).to(x.dtype()); }, each(argmax));
    one(
        "softmax" + along, rounded, any, matrices + empty_matrices,
        [=](T x) { return F::softmax(x, dim); }, [=](V x) { return exp(log_softmax(x, dim)); });
    one(
        "softmin" + along, rounded, any, matrices, [=](T x) { return F::softmin(x, dim); },
        [=](V x) { return exp(log_softmax(negated(x), dim)); });
    one(
        "log_softmax" + along, rounded, any, matrices + empty_matrices,
        [=](T x) { return F::log_softmax(x, dim); }, [=](V x) { return log_softmax(x, dim); });
  }
}

void Table::add_views() {
  const Cases all = matrices + empty_matrices;
  const auto same = [](V x) { return x; };
  one(
      "clone", exact, any, one_input, [](T x) { return x.clone(); }, same);
  one(
      "to", exact, any, one_input, [](T x) { return x.to(tg::float64).to(x.dtype()); }, same);
  one(
      "reshape", exact, any, all,
      [](T x) {
        return x.reshape({1, -1});
      },
      [](V x) {
        return ref::reshape(x, {1, x.elements.size()});
      });
  one(
      "unsqueeze", exact, any, all, [](T x) { return x.unsqueeze(1); },
      [](V x) { return unsqueeze(x, 1); });
  one(
      "squeeze", exact, any, {{{{3, 1}}, {{2, 1, 2}}}}, [](T x) { return x.squeeze(1); },
      [](V x) {
        require(x.shape[ref::axis(x, 1)] == 1);
        return ref::reduce(x, 1, false, sum);
      });
  one(
      "broadcast_to", exact, any, {{{{}}, {{3}}, {{2, 1}}}},
      [](T x) {
        return tg::broadcast_to(x, {2, 2, 3});
      },
      [](V x) {
        return ref::broadcast(x, {2, 2, 3});
      });
  for (const int dim : {0, 1, -1}) {
    const std::string along = " along " + std::to_string(dim);
    one(
        "transpose" + along, exact, any, all, [=](T x) { return x.transpose(dim, -2); },
        [=](V x) { return ref::transpose(x, dim, -2); });
    one(
        "slice" + along, exact, any, matrices, [=](T x) { return x.slice(dim, 1, 30); },
        [=](V x) { return slice(x, dim, 1, 30); });
    one(
        "index_select" + along, exact, any,
        {{{{3, 2}}, {{2, 2, 2}}}, matrices.large, matrices.sweep},
        [=](T x) {
          return x.index_select(dim, tg::tensor({1, 0, 1}, tg::int64));
        },
        [=](V x) {
          return ref::select(x, dim, {1, 0, 1});
        });
  }
  two(
      "cat along 0", exact, {any, any}, {{{{2}, {3}}, {{0, 2}, {3, 2}}}, {{{9, 19}, {17, 19}}}},
      [](T a, T b) {
        return tg::cat({a, b, a});
      },
      [](V a, V b) { return ref::concatenate(ref::concatenate(a, b, 0), a, 0); });
  two(
      "cat along 1", exact, {any, any},
      {{{{2, 1}, {2, 3}}, {{2, 1, 2}, {2, 2, 2}}}, {}, {{{211, 331}, {211, 400}}}},
      [](T a, T b) {
        return tg::cat({a, b}, 1);
      },
      [](V a, V b) { return ref::concatenate(a, b, 1); });
  two(
      "stack", exact, {any, any}, same_shapes,
      [](T a, T b) {
        return tg::stack({a, b}, -1);
      },
      [](V a, V b) {
        return ref::concatenate(unsqueeze(a, a.shape.size()), unsqueeze(b, b.shape.size()), -1);
      });
}

}  // namespace ops
