#include "ml/transformer/attention.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "ml/transformer/aligned_buffer.hpp"
#include "ml/transformer/kernels.hpp"

namespace vulnlore::transformer {
namespace {

constexpr std::size_t lane_count = 16;
constexpr std::size_t tile_rows = 4;
constexpr std::size_t tile_width = 2 * lane_count;

/// A matrix that is read one element at a time, so any row and column stride is valid.
struct StridedView {
  const float* first;
  std::size_t row_stride;
  std::size_t column_stride = 1;

  [[nodiscard]] StridedView get_transpose() const { return {first, column_stride, row_stride}; }
};

/// A matrix that is read with SIMD loads. Rows are padded to a multiple of `tile_width`.
struct PaddedMatrix {
  PaddedMatrix(std::size_t rows, std::size_t columns)
      : width(round_up(columns, tile_width)), values(make_buffer<float>(rows * width)) {}

  float* operator[](std::size_t row) const { return values.get() + row * width; }
  [[nodiscard]] StridedView get_view() const { return {values.get(), width}; }

  std::size_t width;
  AlignedBuffer<float> values;
};

[[gnu::always_inline]] inline PaddedMatrix make_padded_matrix(StridedView source, std::size_t rows,
                                                              std::size_t columns) {
  PaddedMatrix matrix(rows, columns);
  for (std::size_t row = 0; row < rows; ++row) {
    float* __restrict target = matrix[row];
    const float* source_row = source.first + row * source.row_stride;
#pragma omp simd
    for (std::size_t i = matrix.width - tile_width; i < matrix.width; ++i) target[i] = 0;
#pragma omp simd
    for (std::size_t i = 0; i < columns; ++i) target[i] = source_row[i * source.column_stride];
  }
  return matrix;
}

/// A tile is two native vectors wide, so that its accumulators stay in registers.
template <class Vector>
[[gnu::always_inline]] inline void multiply_tiles(StridedView left, std::size_t rows,
                                                  std::size_t depth, const PaddedMatrix& right,
                                                  const PaddedMatrix& product) {
  for (std::size_t first_row = 0; first_row < rows; first_row += tile_rows) {
    std::array<const float*, tile_rows> factors{};
    for (std::size_t row = 0; row < tile_rows; ++row) {
      factors[row] = left.first + std::min(first_row + row, rows - 1) * left.row_stride;
    }
    for (std::size_t column = 0; column < right.width;
         column += 2 * sizeof(Vector) / sizeof(float)) {
      Vector sums[tile_rows][2] = {};
      for (std::size_t k = 0; k < depth; ++k) {
        const auto* source_row = reinterpret_cast<const Vector*>(right[k] + column);
#pragma GCC unroll 4
        for (std::size_t row = 0; row < tile_rows; ++row) {
          const float factor = factors[row][k * left.column_stride];
          sums[row][0] += factor * source_row[0];
          sums[row][1] += factor * source_row[1];
        }
      }
#pragma GCC unroll 4
      for (std::size_t row = 0; row < tile_rows; ++row) {
        auto* target = reinterpret_cast<Vector*>(product[first_row + row] + column);
        target[0] = sums[row][0];
        target[1] = sums[row][1];
      }
    }
  }
}

/// Returns `left` (`rows` x `depth`) times `right`.
[[gnu::always_inline]] inline PaddedMatrix multiply_matrices(StridedView left, std::size_t rows,
                                                             std::size_t depth,
                                                             const PaddedMatrix& right) {
  using Wide = float __attribute__((vector_size(64)));
  using Narrow = float __attribute__((vector_size(32)));
  PaddedMatrix product(round_up(rows, tile_rows), right.width);
  if (__builtin_cpu_supports("x86-64-v4")) {
    multiply_tiles<Wide>(left, rows, depth, right, product);
  } else {
    multiply_tiles<Narrow>(left, rows, depth, right, product);
  }
  return product;
}

/// Returns 2^x for x <= 0, with a relative error below 3e-6.
[[gnu::always_inline]] inline float approximate_exp2(float x) {
  x = std::max(x, -60.0F);
  const float integer_part = std::rint(x);
  float power = 0.0013333558F;
  for (const float term : {0.0096181291F, 0.0555041087F, 0.2402265070F, 0.6931471806F, 1.0F}) {
    power = power * (x - integer_part) + term;
  }
  return power * std::bit_cast<float>((static_cast<int>(integer_part) + 127) << 23);
}

enum ProjectionPart : std::size_t { queries, keys, values };

StridedView get_projection_part(const float* projected, AttentionHead head, ProjectionPart part) {
  return {projected + part * head.hidden_size + head.head_index * head.head_size,
          3 * head.hidden_size};
}

float get_attention_scale(AttentionHead head) {
  return 1 / std::sqrt(static_cast<float>(head.head_size));
}

/// Returns the row-wise softmax of the scaled query-key products (token_count x token_count).
[[gnu::always_inline]] inline PaddedMatrix compute_attention_weights(const float* projected,
                                                                     AttentionHead head) {
  const auto token_count = head.token_count;
  auto weights = multiply_matrices(
      get_projection_part(projected, head, queries), token_count, head.head_size,
      make_padded_matrix(get_projection_part(projected, head, keys).get_transpose(), head.head_size,
                         token_count));
  const float scale = std::numbers::log2e_v<float> * get_attention_scale(head);
  // `padded_count` is a multiple of `lane_count`, so that no loop has a scalar remainder.
  const auto padded_count = round_up(token_count, lane_count);
  // Each pass covers all rows, so that independent rows hide each other's instruction latency.
  const auto row_statistics = make_buffer<float>(token_count);
  std::array<float, lane_count> padding_mask{};
  std::fill(padding_mask.end() - (padded_count - token_count), padding_mask.end(), -1e30F);
  for (std::size_t token = 0; token < token_count; ++token) {
    float* row = weights[token];
#pragma omp simd
    for (std::size_t i = 0; i < lane_count; ++i)
      row[padded_count - lane_count + i] += padding_mask[i];
    float maximum = -1e30F;
    for (std::size_t i = 0; i < padded_count; ++i) maximum = __builtin_fmaxf(maximum, row[i]);
    row_statistics.get()[token] = maximum;
  }
  for (std::size_t token = 0; token < token_count; ++token) {
    float* row = weights[token];
    const float maximum = row_statistics.get()[token];
    float total = 0;
    for (std::size_t i = 0; i < padded_count; ++i)
      total += row[i] = approximate_exp2((row[i] - maximum) * scale);
    row_statistics.get()[token] = 1 / total;
  }
  for (std::size_t token = 0; token < token_count; ++token) {
    float* row = weights[token];
    const float inverse = row_statistics.get()[token];
    for (std::size_t i = 0; i < padded_count; ++i) row[i] *= inverse;
  }
  return weights;
}

/// Writes `coefficients` (token_count x token_count) times `rows` to the columns of `head` in
/// `target`.
[[gnu::always_inline]] inline void write_weighted_sum(StridedView coefficients, StridedView rows,
                                                      AttentionHead head, float* target,
                                                      std::size_t target_width) {
  const auto weighted_sum =
      multiply_matrices(coefficients, head.token_count, head.token_count,
                        make_padded_matrix(rows, head.token_count, head.head_size));
  target += head.head_index * head.head_size;
  for (std::size_t token = 0; token < head.token_count; ++token, target += target_width) {
    const float* source_row = weighted_sum[token];
#pragma omp simd
    for (std::size_t i = 0; i < head.head_size; ++i) target[i] = source_row[i];
  }
}

}  // namespace

VULNLORE_VECTORISED void compute_attention(const float* projected, AttentionHead head,
                                           float* context) {
  write_weighted_sum(compute_attention_weights(projected, head).get_view(),
                     get_projection_part(projected, head, values), head, context, head.hidden_size);
}

VULNLORE_VECTORISED void compute_attention_gradient(const float* projected,
                                                    const float* context_gradient,
                                                    AttentionHead head, float* projected_gradient) {
  const auto [token_count, hidden_size, head_size, head_index] = head;
  const StridedView incoming{context_gradient + head_index * head_size, hidden_size};
  const auto weights = compute_attention_weights(projected, head);
  const auto score_gradients = multiply_matrices(
      incoming, token_count, head_size,
      make_padded_matrix(get_projection_part(projected, head, values).get_transpose(), head_size,
                         token_count));
  // Backpropagates through the softmax and the scale to the query-key products.
  const auto padded_count = round_up(token_count, lane_count);
  for (std::size_t token = 0; token < token_count; ++token) {
    float* score_gradient = score_gradients[token];
    const float* weight = weights[token];
    float mean = 0;
    for (std::size_t i = 0; i < padded_count; ++i) mean += weight[i] * score_gradient[i];
    for (std::size_t i = 0; i < padded_count; ++i)
      score_gradient[i] = weight[i] * (score_gradient[i] - mean) * get_attention_scale(head);
  }
  for (const auto& [coefficients, rows] :
       {std::pair{score_gradients.get_view(), get_projection_part(projected, head, keys)},
        std::pair{score_gradients.get_view().get_transpose(),
                  get_projection_part(projected, head, queries)},
        std::pair{weights.get_view().get_transpose(), incoming}}) {
    write_weighted_sum(coefficients, rows, head, projected_gradient, 3 * hidden_size);
    projected_gradient += hidden_size;
  }
}

}  // namespace vulnlore::transformer
