#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {

/// A Vue or Svelte single-file component, split into its scripts and its markup.
struct Component {
  /// The file's text with everything outside `<script>` elements masked.
  std::string script;
  /// JavaScript, or the language in the `lang` attribute of a script.
  const Language* language = nullptr;
  /// The byte ranges outside the top-level `<script>` and `<style>` elements.
  std::vector<Range> markup;
};

Component split_component(std::string_view text);

}  // namespace vulnlore::syntax
