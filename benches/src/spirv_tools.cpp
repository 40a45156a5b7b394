// SPIRV-Tools' optimizer and validator, in process.

#include <spirv-tools/optimizer.hpp>

using Take = void (*)(void *context, const uint32_t *words, size_t count);

// Runs the passes of `spirv-opt -O`, without the validator, and hands the result to `take`.
extern "C" bool spirv_opt(const uint32_t *words, size_t count, Take take, void *context) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer([](auto...) {});
  optimizer.RegisterPerformancePasses();
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  std::vector<uint32_t> optimized;
  if (!optimizer.Run(words, count, &optimized, options)) return false;
  take(context, optimized.data(), optimized.size());
  return true;
}

extern "C" bool spirv_val(const uint32_t *words, size_t count) {
  static const spvtools::SpirvTools tools(SPV_ENV_OPENGL_4_5);
  return tools.Validate(words, count);
}
