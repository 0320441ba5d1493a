// Each layer scales the gradient that passes it, so through 30 layers only a factor near 1 will do.
// Weights of variance v / width scale its mean square by v, and a ReLU halves it.
#pragma once

#include <tapegrad/tapegrad.hpp>
#include <tapegrad/tools/lab/probes.hpp>

namespace tg = tapegrad;
namespace nn = tg::nn;

inline void he(const tg::Tensor& weight) { nn::init::he_normal_(weight); }          // v = 2
inline void xavier(const tg::Tensor& weight) { nn::init::xavier_normal_(weight); }  // v = 1
inline void lecun(const tg::Tensor& weight) { nn::init::lecun_normal_(weight); }    // v = 1

inline tg::lab::Layers probe(const nn::Module& activation, const tg::lab::Initialiser& initialise) {
  return tg::lab::probe_deep_network(activation, initialise, 128);
}

struct Gradients {
  tg::lab::Layers steady = probe(nn::ReLU(), he);           // 2 * 1/2
  tg::lab::Layers vanishing = probe(nn::ReLU(), xavier);    // 1 * 1/2
  tg::lab::Layers exploding = probe(nn::Sequential(), he);  // 2, with no activation
};

// SELU pulls each layer's output towards mean 0 and variance 1. Alpha-dropout keeps it there;
// ordinary dropout does not.
struct SelfNormalising {
  tg::lab::Layers alpha = probe(nn::Sequential{nn::SELU(), nn::AlphaDropout(0.2)}, lecun);
  tg::lab::Layers ordinary = probe(nn::Sequential{nn::SELU(), nn::Dropout(0.2)}, lecun);
};
