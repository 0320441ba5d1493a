// Fitted polynomials, written by tools/fit/fit_polynomials.py. Change them there.
#pragma once

#include <tapegrad/tensor/formulas/lanes.hpp>

namespace tapegrad::formulas {

// exp(r) = 1 + r + r^2 P(r), for |r| <= ln(2) / 2.
// The fit adds at most 0.24 ULP in float32 and 0.18 in float64.
template <Lanes B>
B exp_polynomial(B t) {
  if constexpr (is_float<B>) {
    return polynomial(t, 0.49999997, 0.16666539, 0.041667521, 0.00836709049, 0.00138634804);
  } else {
    return polynomial(t, 0.5000000000000006, 0.1666666666666659, 0.04166666666657177,
                      0.008333333333389157, 0.0013888888933320264, 0.00019841269719982334,
                      2.480150303877344e-05, 2.75574056991422e-06, 2.762696937119834e-07,
                      2.5054860872772366e-08);
  }
}

// log((1 + s) / (1 - s)) = 2 s + s^3 P(s^2), for |s| <= 1/3.
// The fit adds at most 0.08 ULP in float32 and 0.01 in float64.
template <Lanes B>
B log_polynomial(B t) {
  if constexpr (is_float<B>) {
    return polynomial(t, 0.666664124, 0.400217205, 0.279989243, 0.280253738);
  } else {
    return polynomial(t, 0.666666666666663, 0.4000000000015894, 0.2857142854769894,
                      0.22222223977276376, 0.1818174370204976, 0.15386564137973405,
                      0.13300922093173595, 0.12106479560258551, 0.08338395656338342,
                      0.17021776190201604);
  }
}

// Phi(-a) = exp(-a^2 / 2) (1 + P(s - 1/2)) / (2 a + 4), where s = a / (a + 2).
// The fit adds at most 0.17 ULP in float32 and 0.09 in float64.
template <Lanes B>
B normal_tail_polynomial(B t) {
  if constexpr (is_float<B>) {
    return polynomial(t, 0.344815999, -1.32561791, 0.230380177, 0.587510943, -0.0150713241,
                      -0.431031674, -0.249267399, 0.211267665, 0.425103843, 0.132796973,
                      -0.298360527, -0.259278446);
  } else {
    return polynomial(
        t, 0.34481600978536486, -1.3256177695551241, 0.2303788827628933, 0.5874937755027378,
        -0.015027098699098799, -0.43039405299821726, -0.24974389267258146, 0.20099024772004578,
        0.42352586032678197, 0.21195954894008082, -0.23693842298891254, -0.5265489668124973,
        -0.3773080297835606, 0.15862568763124774, 0.7117796116684584, 0.823890500884459,
        0.2584809843832465, -0.7491978886065455, -1.4900710389951821, -1.4094822635385107,
        -0.7258142282410085, 1.174756889136632, 5.884796720024172, 7.603233303274838,
        -4.290754268783991, -17.299400313514294, -6.400936568602029, 11.847422329687815,
        8.638711517657336);
  }
}

// erf(x) = x + x P(x^2), for |x| <= 1.
// The fit adds at most 0.03 ULP in float32 and 0.12 in float64.
template <Lanes B>
B erf_polynomial(B t) {
  if constexpr (is_float<B>) {
    return polynomial(t, 0.128379166, -0.37612626, 0.112835824, -0.0268536434, 0.00518796034,
                      -0.000800676236, 7.84216463e-05);
  } else {
    return polynomial(t, 0.12837916709551256, -0.37612638903183454, 0.11283791670942442,
                      -0.02686617064289931, 0.005223977604689952, -0.0008548325870703107,
                      0.00012055292035144206, -1.4924685749438575e-05, 1.6446833675798544e-06,
                      -1.6204216580150551e-07, 1.3702568847185052e-08, -7.764805362523627e-10);
  }
}

// x - tanh(x) = x^3 / (3 + x^2 P(x^2)), for |x| <= 1.
// The fit adds at most 0.02 ULP in float32 and 0.07 in float64.
template <Lanes B>
B tanhshrink_polynomial(B t) {
  if constexpr (is_float<B>) {
    return polynomial(t, 1.19999993, -0.00571374642, 0.000252586178, -1.07191518e-05);
  } else {
    return polynomial(t, 1.1999999999999975, -0.005714285714205853, 0.000253968253085748,
                      -1.2203664610835783e-05, 5.987521998449979e-07, -2.9540490438776443e-08,
                      1.4376324669586182e-09, -5.82833545219285e-11);
  }
}

// sin(r) = r + r^3 P(r^2), for |r| <= pi / 4.
// The fit adds at most 0.07 ULP in float32 and 0.03 in float64.
template <Lanes B>
B sin_polynomial(B t) {
  if constexpr (is_float<B>) {
    return polynomial(t, -0.166666538, 0.00833211932, -0.000195105677);
  } else {
    return polynomial(t, -0.1666666666666663, 0.008333333333321894, -0.00019841269829419753,
                      2.755731356256736e-06, -2.5050738337308352e-08, 1.589566494363783e-10);
  }
}

// cos(r) = 1 + r^2 P(r^2), for |r| <= pi / 4.
// The fit adds at most 0.00 ULP in float32 and 0.00 in float64.
template <Lanes B>
B cos_polynomial(B t) {
  if constexpr (is_float<B>) {
    return polynomial(t, -0.5, 0.0416666456, -0.00138873106, 2.44324983e-05);
  } else {
    return polynomial(t, -0.5, 0.041666666666666595, -0.001388888888887339, 2.4801587289041504e-05,
                      -2.7557314228294526e-07, 2.0875706697678794e-09, -1.1358798899296195e-11);
  }
}

}  // namespace tapegrad::formulas
