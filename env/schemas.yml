# Added for the tests that validate output against published JSON schemas.
channels:
  - conda-forge
dependencies:
  - jsonschema=4
