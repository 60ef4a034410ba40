# Both hooks run the clverify that is on PATH.
- id: clverify
  name: clverify
  description: Check the staged OpenCL kernels for races, barrier divergence and deadlocks.
  language: system
  entry: clverify
  files: '\.(cl|ocl|clc)$'
  require_serial: true
- id: clverify-all
  name: clverify (all kernels)
  description: Check every kernel when a kernel, a header, a host or the configuration changes.
  language: system
  entry: clverify .
  files: '\.(cl|ocl|clc|clh|h|inc|c|cpp)$|(^|/)\.clverify\.toml$'
  pass_filenames: false
