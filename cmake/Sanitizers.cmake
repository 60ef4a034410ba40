# The build of scripts/sanitize and scripts/fuzz. It needs clang.
#
# Every room and test links support/, and inherits these options. The recording layer does not, because it is loaded
# into programs that have no sanitizer.
set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
# Tracing comparisons would slow the tests. The fuzzers have dictionaries instead.
target_compile_options(clverify_support PUBLIC ${sanitizers} -fno-sanitize-coverage=trace-cmp -O1 -gline-tables-only)
target_compile_definitions(clverify_support PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_definitions(clverify_cli PRIVATE CLVERIFY_SANITIZE)
target_link_options(clverify_support PUBLIC ${sanitizers})
