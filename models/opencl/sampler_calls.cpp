// Samplers.
#include "models/opencl/request.h"

namespace clverify::models::opencl {

using semantics::Value;

namespace {

Value add_sampler(Request& request, Sampler sampler) {
  const Handle context = request.get<ContextObject>(0).handle;
  require(request.device().number(CL_DEVICE_IMAGE_SUPPORT) != 0, CL_INVALID_OPERATION, "the device has no images");
  require(sampler.addressing >= CL_ADDRESS_NONE && sampler.addressing <= CL_ADDRESS_MIRRORED_REPEAT, CL_INVALID_VALUE,
          "{:#x} is not an addressing mode", sampler.addressing);
  require(sampler.filter == CL_FILTER_NEAREST || sampler.filter == CL_FILTER_LINEAR, CL_INVALID_VALUE,
          "{:#x} is not a filter mode", sampler.filter);
  require(sampler.is_normalized || sampler.addressing < CL_ADDRESS_REPEAT, CL_INVALID_VALUE,
          "a repeating sampler needs normalised coordinates");
  return Value::of(request.create(context, std::move(sampler)).handle);
}

Value create_sampler(Request& request) {
  return add_sampler(request, {{}, request.has(1), request.number(2), request.number(3)});
}

Value create_sampler_with_properties(Request& request) {
  Sampler sampler;
  sampler.properties = request.properties(1, CL_INVALID_VALUE);
  for (size_t i = 0; i + 1 < sampler.properties.size(); i += 2) {
    const uint64_t value = sampler.properties[i + 1];
    switch (sampler.properties[i]) {
      case CL_SAMPLER_NORMALIZED_COORDS:
        sampler.is_normalized = value != CL_FALSE;
        break;
      case CL_SAMPLER_ADDRESSING_MODE:
        sampler.addressing = value;
        break;
      case CL_SAMPLER_FILTER_MODE:
        sampler.filter = value;
        break;
      default:
        reject(CL_INVALID_VALUE, "{:#x} is not a property of samplers", sampler.properties[i]);
    }
  }
  return add_sampler(request, std::move(sampler));
}

Value get_sampler_info(Request& request) {
  const auto& sampler = request.get<Sampler>(0);
  switch (request.number(1)) {
    case CL_SAMPLER_REFERENCE_COUNT:
      return request.answer(Answer::uint(sampler.references));
    case CL_SAMPLER_CONTEXT:
      return request.answer(request.borrow<ContextObject>(sampler.context));
    case CL_SAMPLER_NORMALIZED_COORDS:
      return request.answer(Answer::uint(sampler.is_normalized ? CL_TRUE : CL_FALSE));
    case CL_SAMPLER_ADDRESSING_MODE:
      return request.answer(Answer::uint(sampler.addressing));
    case CL_SAMPLER_FILTER_MODE:
      return request.answer(Answer::uint(sampler.filter));
    case CL_SAMPLER_PROPERTIES:
      return request.answer(Answer::array(ir::Scalar::I64, sampler.properties));
    default:
      request.reject_query();
  }
}

constexpr std::array kSamplerFunctions{
    ApiFunction{"clCreateSampler", create_sampler, 5, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clCreateSamplerWithProperties", create_sampler_with_properties, 3, Role::Prepares,
                ApiFunction::Result::Object},
    ApiFunction{"clRetainSampler", retain<Sampler>, 1},
    ApiFunction{"clReleaseSampler", release<Sampler>, 1, Role::WindsUp},
    ApiFunction{"clGetSamplerInfo", get_sampler_info, 5},
};

}  // namespace

std::span<const ApiFunction> sampler_functions() { return kSamplerFunctions; }

}  // namespace clverify::models::opencl
