// The op table's rows for products, layers and losses.
#include "rows.hpp"

namespace ops {
namespace {

// Products of each skinny, odd, tiled and deep size. `shapes(m, k, n)` spells one.
Cases products(Cases cases, const std::function<std::vector<Shape>(int, int, int)>& shapes) {
  for (const int m : {1, 2, 5, 17, 67}) {
    for (const int k : {1, 2, 7, 64, 531}) {
      for (const int n : {1, 3, 8, 16, 33, 81}) cases.sweep.push_back(shapes(m, k, n));
    }
  }
  cases.sweep.push_back(shapes(150, 300, 277));
  cases.sweep.push_back(shapes(9, 40, 2100));
  cases.sweep.push_back(shapes(2100, 40, 9));
  cases.sweep.push_back(shapes(9, 2100, 40));
  cases.large = {shapes(9, 37, 21), shapes(33, 2, 70), shapes(1, 300, 1)};
  cases.small.insert(cases.small.end(),
                     {shapes(2, 3, 2), shapes(1, 1, 1), shapes(0, 2, 2), shapes(2, 0, 2)});
  return cases;
}

// One label for each position of `x` outside its class dim: 0, 2, 4, ... modulo the classes.
Tensor labels_for(T x) {
  const int dim = x.dim() > 1 ? 1 : 0;
  const int64_t classes = std::max<int64_t>(x.size(dim), 1);
  std::vector<int64_t> labels(static_cast<std::size_t>(x.numel() / classes));
  for (int64_t i = 0; i < std::ssize(labels); ++i) labels[i] = 2 * i % classes;
  return tg::from_vector(labels, x.shape().without(dim));
}
int class_dim(V x) { return x.shape.size() > 1 ? 1 : 0; }
Values negated_at_labels(V x) {
  require(x.shape[ref::axis(x, class_dim(x))] > 0);
  std::size_t i = 0;
  return ref::reduce(x, class_dim(x), false,
                     [&](const Run& run) { return -run[2 * i++ % run.size()]; });
}

}  // namespace

void Table::add_layers() {
  const Cases vectors_and_batches{{{{3}, {3}},
                                   {{2, 3}, {3}},
                                   {{3}, {3, 2}},
                                   {{2, 2, 3}, {3, 1}},
                                   {{2, 3}, {2, 3, 1}},
                                   {{2, 1, 1, 2}, {3, 2, 1}},
                                   {{2}, {2, 2, 3}},
                                   {{2, 2, 3}, {3}}},
                                  {},
                                  {{{40, 33, 35}, {40, 35, 19}}}};
  two("matmul", summed, {any, any},
      products(vectors_and_batches,
               [](int m, int k, int n) {
                 return std::vector<Shape>{{m, k}, {k, n}};
               }),
      tg::matmul, ref::matmul);
  const auto linear = [](V x, V weight) {
    require(weight.shape.size() == 2);
    return ref::matmul(x, ref::transpose(weight, 0, 1));
  };
  two(
      "linear without bias", summed, {any, any},
      {{{{2, 3}, {4, 3}}, {{3}, {2, 3}}}, {{{9, 37}, {21, 37}}}},
      [](T x, T weight) { return F::linear(x, weight); }, linear);
  rows.push_back({"linear",
                  summed,
                  {any, any, any},
                  products({{{{3}, {2, 3}, {2}}, {{2, 2, 3}, {1, 3}, {1}}}},
                           [](int m, int k, int n) {
                             return std::vector<Shape>{{m, k}, {n, k}, {n}};
                           }),
                  [](const Tensors& in) { return F::linear(in[0], in[1], in[2]); },
                  [=](const Arguments& in) {
                    const Values product = linear(in[0], in[1]);
                    require(in[2].shape == ref::Dims{product.shape.back()});
                    return ref::map(product, in[2], std::plus<>());
                  }});
  two("prelu", rounded, {any, any},
      {{{{}, {1}}, {{5}, {1}}, {{0, 2}, {2}}, {{2, 3}, {1}}, {{2, 3}, {3}}, {{2, 3, 2}, {3}}},
       {{{9, 37}, {1}}, {{9, 37}, {37}}, {{3, 5, 19}, {5}}},
       {{{211, 631}, {1}}, {{211, 631}, {631}}, {{11, 21, 631}, {21}}}},
      F::prelu, [](V x, V weight) {
        const std::size_t count = weight.elements.size();
        require(weight.shape.size() <= 1 && (count == 1 || count == x.shape[ref::axis(x, 1)]));
        ref::Dims shape(x.shape.size(), 1);
        if (count != 1) shape[1] = count;
        return ref::map(x, ref::reshape(weight, shape), leaky);
      });
  for (const int dim : {0, -1}) {
    one(
        "glu along " + std::to_string(dim), rounded, any,
        {{{{2}}, {{4, 2}}, {{2, 1, 6}}}, {{{6, 74}}}, {{{212, 634}}}},
        [=](T x) { return F::glu(x, dim); },
        [=](V x) {
          const std::size_t size = x.shape[ref::axis(x, dim)];
          require(size % 2 == 0);
          return ref::map(slice(x, dim, 0, size / 2), slice(x, dim, size / 2, size),
                          [](Real a, Real b) { return a * sigmoid(b); });
        });
  }
}

void Table::add_losses() {
  using tg::nn::Reduction;
  for (const Reduction how : {Reduction::mean, Reduction::sum, Reduction::none}) {
    const std::string suffix =
        how == Reduction::none ? ", none" : (how == Reduction::sum ? ", sum" : "");
    const auto reduced = [=](V terms) {
      if (how == Reduction::none) return terms;
      return Values{{}, {how == Reduction::sum ? sum(terms.elements) : mean(terms.elements)}};
    };
    const auto loss = [&](const std::string& name, const std::vector<Domain>& domains,
                          const std::function<Tensor(T, T, Reduction)>& f,
                          const ref::Binary& term) {
      two(
          name + suffix, rounded, domains, same_shapes, [=](T a, T b) { return f(a, b, how); },
          [=](V a, V b) { return require(a.shape == b.shape), reduced(ref::map(a, b, term)); });
    };
    loss("mse_loss", {any, any}, F::mse_loss, [](Real a, Real b) { return (a - b) * (a - b); });
    loss("l1_loss", {any, any}, F::l1_loss, [](Real a, Real b) { return fabsl(a - b); });
    loss(
        "huber_loss", {any, any}, [](T a, T b, Reduction r) { return F::huber_loss(a, b, r, 2); },
        [](Real a, Real b) {
          return fabsl(a - b) < 2 ? (a - b) * (a - b) / 2 : 2 * (fabsl(a - b) - 1);
        });
    loss("binary_cross_entropy", {probability, probability}, F::binary_cross_entropy,
         [](Real p, Real t) { return -t * logl(p) - (1 - t) * log1pl(-p); });
    loss("binary_cross_entropy_with_logits", {any, probability},
         F::binary_cross_entropy_with_logits,
         [](Real x, Real t) { return t * softplus(-x) + (1 - t) * softplus(x); });

    const Cases classes = matrices + Cases{{{{3}}}};
    one(
        "nll_loss" + suffix, summed, any, classes,
        [=](T x) { return F::nll_loss(x, labels_for(x), how); },
        [=](V x) { return reduced(negated_at_labels(x)); });
    one(
        "cross_entropy" + suffix, rounded, any, classes,
        [=](T x) { return F::cross_entropy(x, labels_for(x), how); },
        [=](V x) { return reduced(negated_at_labels(log_softmax(x, class_dim(x)))); });
    two(
        "cross_entropy with probabilities" + suffix, rounded, {any, probability},
        {{{{3}, {3}}, {{2, 3}, {2, 3}}, {{2, 2, 2}, {2, 2, 2}}},
         same_shapes.large,
         same_shapes.sweep},
        [=](T x, T target) { return F::cross_entropy(x, target, how); },
        [=](V x, V target) {
          require(x.shape == target.shape);
          const Values terms =
              ref::map(log_softmax(x, class_dim(x)), negated(target), std::multiplies<>());
          return reduced(ref::reduce(terms, class_dim(x), false, sum));
        });
  }
}

}  // namespace ops
