#include "app/python/learners.hpp"

#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include <algorithm>

#include "app/python/csr.hpp"
#include "base/execution_context.hpp"

namespace vulnlore::python {
namespace {

/// Calls `work` with the GIL held. A Python exception becomes an Error, which fails the study cell.
auto call_with_gil(auto work) {
  throw_if_cancelled();
  const nb::gil_scoped_acquire gil;
  try {
    return work();
  } catch (const nb::python_error& error) {
    throw Error(
        fmt::format("{}: {}", nb::type_name(error.type()).c_str(), nb::str(error.value()).c_str()));
  }
}

CsrMatrix slice_rows(const learners::SparseMatrix& rows, std::size_t first_row,
                     std::size_t row_count) {
  CsrMatrix slice{rows.get_column_count()};
  slice.add_rows(rows, first_row, row_count);
  return slice;
}

learners::Scorer make_scorer(std::shared_ptr<nb::object> score) {
  return [score = std::move(score)](const auto& rows, std::size_t first_row,
                                    std::span<float> margins) {
    auto slice = slice_rows(rows, first_row, margins.size());
    call_with_gil([&] {
      using Margins = nb::ndarray<const float, nb::ndim<1>, nb::c_contig>;
      const auto scores = nb::cast<Margins>((*score)(std::move(slice).release_to_python()));
      if (scores.size() != margins.size()) {
        throw Error(fmt::format("the learner returned {} scores for {} rows", scores.size(),
                                margins.size()));
      }
      std::copy_n(scores.data(), margins.size(), margins.data());
    });
  };
}

}  // namespace

study::ExternalLearners make_external_learners(const nb::dict& learners) {
  study::ExternalLearners external_learners;
  for (const auto& [name, learner] : learners) {
    const auto fit = [adapter = make_shared_object(nb::borrow(learner))](
                         const learners::Dataset& data, const auto& /*settings*/,
                         std::uint64_t seed) -> learners::Model {
      auto rows = slice_rows(data.rows, 0, data.size());
      return make_scorer(call_with_gil([&] {
        return make_shared_object(adapter->attr("fit")(std::move(rows).release_to_python(),
                                                       make_memoryview(data.targets.labels), seed));
      }));
    };
    external_learners[nb::cast<std::string>(name)] = {
        fit, nb::cast<std::uint64_t>(learner.attr("digest"))};
  }
  return external_learners;
}

}  // namespace vulnlore::python
