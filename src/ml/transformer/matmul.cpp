#include "ml/transformer/matmul.hpp"

#include <array>
#include <map>
#include <oneapi/dnnl/dnnl.hpp>
#include <tuple>

// The OpenMP functions are declared here because clang-tidy's compiler has no omp.h.
extern "C" int omp_get_max_threads();
extern "C" void omp_set_num_threads(int count);

namespace vulnlore::transformer {
namespace {

using dnnl::memory;
using DataType = memory::data_type;
using MemoryFormat = memory::format_tag;

/// A product is split into blocks of these row counts, with one kernel per block size.
constexpr std::array<std::size_t, 2> block_sizes{128, row_alignment};

const dnnl::engine& get_cpu_engine() {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

/// Disables OpenMP parallelism: running batches in parallel is faster than parallelizing each
/// product.
class SingleThreadScope {
 public:
  SingleThreadScope() { omp_set_num_threads(1); }
  SingleThreadScope(const SingleThreadScope&) = delete;
  SingleThreadScope& operator=(const SingleThreadScope&) = delete;
  ~SingleThreadScope() { omp_set_num_threads(previous_thread_count_); }

 private:
  int previous_thread_count_ = omp_get_max_threads();
};

dnnl::matmul::primitive_desc make_matmul_descriptor(const memory::desc& weights, memory::dim rows) {
  const auto sizes = weights.get_dims();
  const auto input_type = weights.get_data_type() == DataType::s8 ? DataType::u8 : DataType::f32;
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return {get_cpu_engine(), memory::desc({rows, sizes[0]}, input_type, MemoryFormat::ab), weights,
          memory::desc({rows, sizes[1]}, DataType::f32, MemoryFormat::ab), attributes};
}

/// A compiled matmul primitive and its memory handles. Instances are thread-local.
struct Kernel {
  explicit Kernel(const dnnl::matmul::primitive_desc& description)
      : product(description),
        input(description.src_desc(), get_cpu_engine(), nullptr),
        output(description.dst_desc(), get_cpu_engine(), nullptr),
        scratch(description.scratchpad_desc(), get_cpu_engine()) {}

  dnnl::matmul product;
  memory input;
  memory output;
  memory scratch;
  dnnl::stream stream{get_cpu_engine()};
};

}  // namespace

int get_max_exact_weight() {
  const auto supports_isa = [](dnnl::cpu_isa isa) {
    const auto bits = static_cast<unsigned>(isa);
    return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & bits) == bits;
  };
  return supports_isa(dnnl::cpu_isa::avx512_core_vnni) || supports_isa(dnnl::cpu_isa::avx2_vnni)
             ? 127
             : 64;
}

struct PackedWeights::Packed {
  memory weights;
  memory::dim inputs;
  memory::dim outputs;
  ElementType type;

  [[nodiscard]] Kernel& get_kernel(std::size_t rows) const {
    thread_local std::map<std::tuple<memory::dim, memory::dim, ElementType, std::size_t>, Kernel>
        kernels;
    const std::tuple key{inputs, outputs, type, rows};
    if (const auto found = kernels.find(key); found != kernels.end()) return found->second;
    return kernels.try_emplace(key, make_matmul_descriptor(weights.get_desc(), rows)).first->second;
  }
};

PackedWeights::PackedWeights(const Tensor& matrix) {
  const SingleThreadScope single_thread_scope;
  const memory::dims sizes{matrix.shape.at(1), matrix.shape.at(0)};
  const auto type = matrix.type == ElementType::i8 ? DataType::s8 : DataType::f32;
  memory plain({sizes, type, MemoryFormat::ba}, get_cpu_engine(),
               const_cast<std::byte*>(matrix.bytes.data()));
  memory packed(
      make_matmul_descriptor({sizes, type, MemoryFormat::any}, block_sizes.front()).weights_desc(),
      get_cpu_engine());
  dnnl::stream stream(get_cpu_engine());
  dnnl::reorder(plain, packed).execute(stream, plain, packed);
  stream.wait();
  packed_ = std::make_shared<const Packed>(Packed{packed, sizes[0], sizes[1], matrix.type});
}

void PackedWeights::multiply(const void* input, std::size_t rows, float* output) const {
  const SingleThreadScope single_thread_scope;
  auto* next_input = static_cast<std::byte*>(const_cast<void*>(input));
  for (const auto block_size : block_sizes) {
    for (; rows >= block_size; rows -= block_size) {
      auto& kernel = packed_->get_kernel(block_size);
      kernel.input.set_data_handle(next_input);
      kernel.output.set_data_handle(output);
      kernel.product.execute(kernel.stream, {{DNNL_ARG_SRC, kernel.input},
                                             {DNNL_ARG_WEIGHTS, packed_->weights},
                                             {DNNL_ARG_DST, kernel.output},
                                             {DNNL_ARG_SCRATCHPAD, kernel.scratch}});
      kernel.stream.wait();
      next_input += block_size * packed_->inputs * get_element_size(packed_->type);
      output += block_size * packed_->outputs;
    }
  }
}

}  // namespace vulnlore::transformer
