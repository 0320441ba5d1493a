// Random bits from Threefry-4x32 with 12 rounds (Salmon et al., 2011), which scrambles a counter.
// Only + - * / and sqrt follow, unfused, so that every instruction set rounds alike.
#include <tapegrad/tensor/kernels/random.hpp>
#include <tapegrad/tensor/kernels/simd.hpp>

#include <limits>
#include <numbers>

// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace tapegrad::kernels::TAPEGRAD_TARGET {
namespace {

using Word = std::uint32_t;
using Words = Batch<Word>;

void mix(Words& a, Words& b, int rotation) {
  a += b;
  b = ((b << rotation) | (b >> (32 - rotation))) ^ a;
}

// A block is 4 words from each of 16 counters, stored in the same order at any batch width.
void fill_block(void* block, const RandomState& state, std::uint64_t position) {
  static constexpr Word counters[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  static constexpr int rotations[8][2] = {{10, 26}, {11, 21}, {13, 27}, {23, 5},
                                          {6, 20},  {17, 11}, {25, 10}, {18, 20}};
  Word key[5] = {Word(state.seed), Word(state.seed >> 32), Word(state.stream),
                 Word(state.stream >> 32), 0};
  key[4] = 0x1BD11BDA ^ key[0] ^ key[1] ^ key[2] ^ key[3];
  for (int64_t lane = 0; lane < 16; lane += width<Word>) {
    Words x[4] = {load(counters + lane) + Words(key[0]), Words(Word(position) + key[1]),
                  Words(Word(position >> 32) + key[2]), Words(key[3])};
#pragma GCC unroll 12
    for (Word round = 0; round < 12; ++round) {
      mix(x[0], x[round % 2 == 0 ? 1 : 3], rotations[round % 8][0]);
      mix(x[2], x[round % 2 == 0 ? 3 : 1], rotations[round % 8][1]);
      if (round % 4 != 3) continue;
      const Word injection = round / 4 + 1;
#pragma GCC unroll 4
      for (Word i = 0; i < 4; ++i)
        x[i] += Words(key[(injection + i) % 5] + (i == 3 ? injection : 0));
    }
    for (int i = 0; i < 4; ++i) {
      std::memcpy(static_cast<Word*>(block) + 16 * i + lane, &x[i], sizeof(Words));
    }
  }
}

template <class T>
using Bits = Batch<xsimd::as_unsigned_integer_t<T>>;

template <class T>
constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;

// Keeps the fraction's bits, which makes a number in [1, 2).
template <class T>
Batch<T> fraction_of(const Batch<T>& x) {
  using Unsigned = xsimd::as_unsigned_integer_t<T>;
  const Bits<T> fraction = same_bits<Bits<T>>(x) & Bits<T>((Unsigned{1} << fraction_bits<T>)-1);
  return same_bits<Batch<T>>(fraction | same_bits<Bits<T>>(Batch<T>(1)));
}

template <class T>
constexpr int series_terms = sizeof(T) == 4 ? 5 : 11;

// For x = m 2^e with m near 1, log x = e log 2 + 2 (s + s^3/3 + ...), where s = (m - 1) / (m + 1).
template <class T>
Batch<T> logarithm(const Batch<T>& x) {
  using B = Batch<T>;
  const B shifter(T(int64_t{1} << fraction_bits<T>));  // its last bits count in ones
  const B biased =
      same_bits<B>((same_bits<Bits<T>>(x) >> fraction_bits<T>) | same_bits<Bits<T>>(shifter));
  const auto halve = fraction_of(x) > B(std::numbers::sqrt2_v<T>);
  const B m = fraction_of(x) * select(halve, B(0.5), B(1));
  const B e =
      biased - shifter - B(std::numeric_limits<T>::max_exponent - 1) + select(halve, B(1), B(0));
  const B s = (m - B(1)) / (m + B(1));
  B series(0);
#pragma GCC unroll 11
  for (int i = series_terms<T> - 1; i >= 0; --i) series = series * (s * s) + B(T(2) / T(2 * i + 1));
  return e * B(std::numbers::ln2_v<T>) + s * series;
}

// Taylor's series, for |x| <= pi / 4.
template <class T>
Batch<T> sine(const Batch<T>& x) {
  using B = Batch<T>;
  B series(1);
#pragma GCC unroll 11
  for (int i = series_terms<T> - 1; i > 0; --i) {
    series = B(1) - series * (x * x * B(T(1) / T(2 * i * (2 * i + 1))));
  }
  return x * series;
}

// Each of these turns two batches of uniform numbers in [0, 1) into two of its own distribution.
template <class T>
struct Distributions {
  using B = Batch<T>;

  static void uniform(B& u, B& v, T low, T high) {
    u = B(low) + u * B(high - low);
    v = B(low) + v * B(high - low);
  }

  static void bernoulli(B& u, B& v, T probability, T value) {
    u = select(u < B(probability), B(value), B(0));
    v = select(v < B(probability), B(value), B(0));
  }

  // Box and Muller: a random radius, and a random angle, which here is a small one doubled twice.
  static void normal(B& u, B& v, T mean, T deviation) {
    const B radius = B(deviation) * xsimd::sqrt(B(0) - B(2) * logarithm(B(1) - u));
    B sin = sine((v - B(0.5)) * B(std::numbers::pi_v<T> / 2));
    B cos = xsimd::sqrt(B(1) - sin * sin);
    for (int doubling = 0; doubling < 2; ++doubling) {
      const B doubled_sin = B(2) * sin * cos;
      cos = (cos - sin) * (cos + sin);
      sin = doubled_sin;
    }
    u = B(mean) + radius * cos;
    v = B(mean) + radius * sin;
  }
};

template <class T, auto distribution>
TAPEGRAD_KERNEL void sample(const Draw& draw, int64_t begin, int64_t end) {
  constexpr int64_t count = random_block_bytes / sizeof(T);
  for (int64_t first = begin; first < end; first += count) {
    alignas(64) T block[count];
    fill_block(block, draw.state, draw.state.position + static_cast<std::uint64_t>(first / count));
    if constexpr (std::floating_point<T>) {
      for (int64_t i = 0; i < count / 2; i += width<T>) {
        Batch<T> u = fraction_of(load(block + i)) - Batch<T>(1);
        Batch<T> v = fraction_of(load(block + count / 2 + i)) - Batch<T>(1);
        distribution(u, v, static_cast<T>(draw.first), static_cast<T>(draw.second));
        store(block + i, u);
        store(block + count / 2 + i, v);
      }
    }
    map(
        least(count, end - first), static_cast<T*>(draw.out) + first,
        [](const Batch<T>& values) { return values; }, block);
  }
}

template <class T>
constexpr Samplers row{sample<T, Distributions<T>::uniform>, sample<T, Distributions<T>::normal>,
                       sample<T, Distributions<T>::bernoulli>};

}  // namespace

constinit const ByDType<Samplers> samplers{
    row<float>, row<double>, {sample<int64_t, nullptr>, nullptr, nullptr}};

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
// NOLINTEND(modernize-avoid-c-arrays)
