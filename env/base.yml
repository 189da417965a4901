# Build and runtime dependencies of the vulnlore executable.
#
# Every pin in env/ is conda-forge's latest release, except:
#   fmt 12.1               libtorch requires it
#   gtest 1.17             rapidcheck requires it
#   openssl 3              libcurl requires it
#   python 3.14            3.15 requires OpenSSL 4
#   sysroot_linux-64 2.34  the oldest glibc that the archive and the wheel support
channels:
  - conda-forge
dependencies:
  - gcc=16.2
  - gxx=16.2
  - sysroot_linux-64=2.34
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - pkg-config=0.29.2
  - python=3.14
  - pip=26.2
  - setuptools=84
  - wheel=0.48
  - cli11=2.7.2
  - fmt=12.1
  - libgit2=1.9.7
  - libiconv=1.18
  - liblightgbm=4.7.0=cpu*
  - libsqlite=3.54
  - libtree-sitter=0.26.9
  - mimalloc=3.4
  - nlohmann_json=3.12
  - simdutf=8.2
  - tbb-devel=2023.1
  - xxhash=0.8.3
  - zstd=1.5.7
  - libutf8proc=2.11
  # The other build links LZO, whose GPL would apply to the packages that bundle libarchive.
  - libarchive=3.8=lgpl*
  - simdjson=4.6
  - yaml-cpp=0.8
  - libcurl=8.23
  - eigen=5.0
  - libsvm=337
  - onednn=3.13
  - openssl=3
  - pcre2=10.47
