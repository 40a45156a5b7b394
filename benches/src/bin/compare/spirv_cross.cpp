// SPIRV-Cross's two jobs behind C functions. Each says whether SPIRV-Cross took the module.

#include <spirv_cross/spirv_glsl.hpp>

using namespace spirv_cross;

namespace {

// Every answer is added to a sum that ends here, so that no query can be optimized away.
volatile size_t sink;

size_t read_members(const Compiler &compiler, const SPIRType &block) {
  size_t sum = 0;
  for (uint32_t index = 0; index < block.member_types.size(); index++) {
    sum += compiler.get_member_name(block.self, index).size();
    sum += compiler.type_struct_member_offset(block, index);
    sum += compiler.get_declared_struct_member_size(block, index);
    const SPIRType &member = compiler.get_type(block.member_types[index]);
    if (member.basetype == SPIRType::Struct && !member.pointer)
      sum += read_members(compiler, member);
  }
  return sum;
}

size_t reflect(const Compiler &compiler) {
  const ShaderResources all = compiler.get_shader_resources();
  size_t sum = 0;
  for (auto *blocks : {&all.uniform_buffers, &all.storage_buffers, &all.push_constant_buffers})
    for (const Resource &block : *blocks) {
      sum += compiler.get_decoration(block.id, spv::DecorationBinding);
      sum += read_members(compiler, compiler.get_type(block.base_type_id));
    }
  for (auto *opaque : {&all.sampled_images, &all.storage_images, &all.separate_images,
                       &all.separate_samplers, &all.atomic_counters})
    for (const Resource &resource : *opaque)
      sum += compiler.get_decoration(resource.id, spv::DecorationBinding);
  for (auto *varyings : {&all.stage_inputs, &all.stage_outputs})
    for (const Resource &varying : *varyings)
      sum += compiler.get_decoration(varying.id, spv::DecorationLocation);
  return sum;
}

size_t to_glsl(CompilerGLSL &&compiler) {
  CompilerGLSL::Options options;
  options.version = 450;
  options.es = false;
  compiler.set_common_options(options);
  compiler.build_dummy_sampler_for_combined_images();
  compiler.build_combined_image_samplers();
  return compiler.compile().size();
}

} // namespace

extern "C" bool spirv_cross_reflect(const uint32_t *words, size_t count) try {
  sink = reflect(Compiler(words, count));
  return true;
} catch (...) {
  return false;
}

extern "C" bool spirv_cross_to_glsl(const uint32_t *words, size_t count) try {
  sink = to_glsl(CompilerGLSL(words, count));
  return true;
} catch (...) {
  return false;
}
