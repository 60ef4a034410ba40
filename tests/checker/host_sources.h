// Hosts for tests, from source text.
#pragma once

#include <memory>
#include <string>

#include "checker/host/check_host.h"
#include "frontend/frontend.h"

namespace clverify::checker {

// It is one line long, so that the text after it starts on line 2.
inline constexpr const char* kHostPrelude = "#include \"prelude.h\"\n";

inline std::shared_ptr<const ir::Module> compile_host(const std::string& text) {
  const char* const prelude = R"(
    #include <assert.h>
    #include <ctype.h>
    #include <errno.h>
    #include <fcntl.h>
    #include <getopt.h>
    #include <libgen.h>
    #include <math.h>
    #include <stdarg.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <sys/mman.h>
    #include <time.h>
    #include <CL/cl.h>
    static cl_context context;
    static cl_command_queue queue;
    static cl_kernel kernel;
    static void build(const char *source) {
      cl_device_id device;
      clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
      context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
      queue = clCreateCommandQueue(context, device, 0, NULL);
      cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
      clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
      kernel = clCreateKernel(program, "k", NULL);
    }
    static cl_mem upload(void *data, size_t bytes) {
      return clCreateBuffer(context, data ? CL_MEM_COPY_HOST_PTR : 0, bytes, data, NULL);
    }
    static void download(cl_mem buffer, void *data, size_t bytes) {
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL);
    }
    static void launch(size_t global, size_t local, cl_mem a, cl_mem b, int n) {
      clSetKernelArg(kernel, 0, sizeof a, &a);
      clSetKernelArg(kernel, 1, sizeof b, &b);
      clSetKernelArg(kernel, 2, sizeof n, &n);
      clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    }
    #define BUILD(body) build("kernel void k(global int *a, global int *b, int n) { int i = get_global_id(0); " #body "}")
  )";
  ir::Origin origin;
  origin.units.push_back(std::make_shared<const SourceFile>("host.c", kHostPrelude + text));
  origin.includes.push_back(std::make_shared<const SourceFile>("prelude.h", prelude));
  return frontend::compile(ir::Language::C, std::move(origin));
}

// "verified", "inconclusive", or the kinds of the errors in order: "out-of-bounds assertion".
inline std::string answer_of(const Outcome& outcome) {
  if (outcome.verdict() != Verdict::Defect) return outcome.verdict() == Verdict::Verified ? "verified" : "inconclusive";
  std::string kinds;
  for (const auto& [kind, status] : outcome.checks) {
    if (status == Status::Violated && !is_warning(kind))
      kinds += (kinds.empty() ? "" : " ") + std::string(name_of(kind));
  }
  return kinds;
}

inline std::string explanation_of(const Outcome& outcome) {
  std::string text;
  for (const Label& obstacle : outcome.obstacles) text += to_string(obstacle.place) + ": " + obstacle.text + "\n";
  for (const Finding& finding : outcome.findings) {
    const Diagnostic& found = finding.diagnostic;
    if (found.is_error()) text += to_string(found.labels.front().place) + ": " + found.message + "\n";
  }
  return text;
}

}  // namespace clverify::checker
