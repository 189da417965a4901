# scripts/package builds this recipe, with the version and the pins in env/ as its variant.
recipe:
  name: vulnlore
  version: ${{ vulnlore_version }}

source:
  path: ../..

outputs:
  - staging:
      name: everything
    requirements:
      build:
        - ${{ compiler("c") }}
        - ${{ compiler("cxx") }}
        - ${{ stdlib("c") }}
        - ccache
        - cmake
        - ninja
        - pkg-config
      host:
        - cli11
        - eigen
        - fmt
        - libarchive
        - libcurl
        - libgit2
        - libiconv
        - liblightgbm
        - libparquet
        - libsqlite
        - libsvm
        - libtorch
        - libtree-sitter
        - libutf8proc
        - mimalloc
        - nanobind
        - nlohmann_json
        - onednn
        - openssl
        - pcre2
        - pip
        - python
        - setuptools
        - simdjson
        - simdutf
        - tbb-devel
        - wheel
        - xxhash
        - yaml-cpp
        - zstd
    build:
      script:
        file: build.sh
        env:
          CCACHE_DIR: ${{ env.get("CCACHE_DIR", default="") }}
          CMAKE_BUILD_PARALLEL_LEVEL: ${{ env.get("CMAKE_BUILD_PARALLEL_LEVEL", default="") }}
          VULNLORE_GRAMMARS_DIR: ${{ env.get("VULNLORE_GRAMMARS_DIR", default="") }}

  - package:
      name: vulnlore
    inherit: everything
    build:
      files:
        exclude: [lib/vulnlore/**, lib/python*/**]
        include: ["**"]
    requirements:
      ignore_run_exports:
        from_package: [libparquet, libtorch, python]

  - package:
      name: vulnlore-training
    inherit: { from: everything, run_exports: false }
    build:
      files: [lib/vulnlore/finetune.so]
    requirements:
      host: [libtorch]
      run:
        - ${{ pin_subpackage("vulnlore", exact=True) }}

  - package:
      name: vulnlore-parquet
    inherit: { from: everything, run_exports: false }
    build:
      files: [lib/vulnlore/parquet.so]
    requirements:
      host: [libparquet]
      run:
        - ${{ pin_subpackage("vulnlore", exact=True) }}

  - package:
      name: vulnlore-python
    inherit: { from: everything, run_exports: false }
    build:
      files: [lib/python*/site-packages/vulnlore/**]
      python:
        version_independent: true
    requirements:
      host: [python, python-abi3]
      run:
        - python
        - ${{ pin_subpackage("vulnlore", exact=True) }}

about:
  summary: Learns from past vulnerabilities and tells a security reviewer what to read first
  license: Apache-2.0
  license_file: LICENSE
