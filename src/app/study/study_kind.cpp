#include "app/study/study_kind.hpp"

#include "app/study/negatives.hpp"
#include "app/study/tagging.hpp"
#include "base/error.hpp"

namespace vulnlore::study {

std::unique_ptr<StudyKind> make_study_kind(const StudyDesign& design,
                                           const ExternalLearners& external_learners) {
  if (design.kind == "tagging" && !external_learners.empty()) {
    throw Error(design.file, "a tagging study takes no learners");
  }
  if (design.kind == "tagging") return make_tagging_study(design.data);
  if (design.kind == "negatives") return make_negatives_study(design.data, external_learners);
  throw Error(design.file, "`kind` must be tagging or negatives, not '" + design.kind + "'");
}

}  // namespace vulnlore::study
