// A plain GL application, which needs the example driver to pass.
#include "support.h"

#define FAILS(error, call) CHECK(glGetError() == GL_NO_ERROR && ((void)(call), glGetError() == (error)))

// Each shader is deleted, and lives on only by being attached.
static GLuint attach(GLuint program, GLenum type, const char *name) {
    Module module = read_module(name);
    GLuint shader = glCreateShader(type), alpha = 7, one = 0x3F800000;
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.bytes, module.size);
    specialize(shader, "main", !strcmp(name, "scene.frag"), &alpha, &one);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return shader;
}

static GLint parameter(GLuint program, GLenum pname) {
    GLint value = -1;
    glGetProgramiv(program, pname, &value);
    return value;
}

static GLuint link_alone(GLenum type, const char *name) {
    GLuint program = glCreateProgram();
    glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    attach(program, type, name);
    glLinkProgram(program);
    CHECK(parameter(program, GL_LINK_STATUS));
    return program;
}

static GLuint link_scene(GLuint *fragment) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, "screen.vert");
    *fragment = attach(program, GL_FRAGMENT_SHADER, "scene.frag");
    glLinkProgram(program);
    CHECK(parameter(program, GL_LINK_STATUS) && parameter(program, GL_ATTACHED_SHADERS) == 2);
    return program;
}

// Binds a buffer that holds zeros, and `value` at `offset`.
static GLuint bind_buffer(GLenum target, GLuint binding, GLint offset, float value) {
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, 64, (char[64]){0}, GL_STATIC_DRAW);
    glNamedBufferSubData(buffer, offset, sizeof value, &value);
    glBindBufferBase(target, binding, buffer);
    return buffer;
}

static void prepare_to_draw(void) {
    GLuint vertices, target, framebuffer;
    glCreateVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glCreateRenderbuffers(1, &target);
    glNamedRenderbufferStorage(target, GL_RGBA8, 1, 1);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, 1, 1);
    bind_buffer(GL_UNIFORM_BUFFER, 0, 0, 0);
    bind_buffer(GL_UNIFORM_BUFFER, 1, 0, 0.6f);
}

static bool draws(int red, int green, int blue) {
    GLubyte pixel[4] = {0};
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    printf("drew %d %d %d %d\n", pixel[0], pixel[1], pixel[2], pixel[3]);
    return glGetError() == GL_NO_ERROR && pixel[0] == red && pixel[1] == green && pixel[2] == blue && pixel[3] == 255;
}

static void a_name_and_an_offset_reach_the_pixel(GLuint program) {
    GLuint member = glGetProgramResourceIndex(program, GL_UNIFORM, "lights[1].tail");
    CHECK(member != GL_INVALID_INDEX);
    GLint offset;
    glGetActiveUniformsiv(program, 1, &member, GL_UNIFORM_OFFSET, &offset);
    bind_buffer(GL_UNIFORM_BUFFER, 3, offset, 0.4f);
    glUseProgram(program);
    CHECK(draws(51, 102, 153));
    glUniform1f(glGetUniformLocation(program, "red"), 0.8f);
    CHECK(draws(204, 102, 153));
}

static void blocks_are_rebound_by_their_index(GLuint program) {
    GLuint ambient = glGetUniformBlockIndex(program, "Ambient");
    bind_buffer(GL_UNIFORM_BUFFER, 9, 0, 1);
    glUniformBlockBinding(program, ambient, 9);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Idle"), 1);
    GLint binding, limit;
    glGetActiveUniformBlockiv(program, ambient, GL_UNIFORM_BLOCK_BINDING, &binding);
    CHECK(binding == 9 && draws(204, 102, 255));
    glGetIntegerv(GL_MAX_UNIFORM_BUFFER_BINDINGS, &limit);
    FAILS(GL_NO_ERROR, glUniformBlockBinding(program, ambient, limit - 1));
    FAILS(GL_INVALID_VALUE, glUniformBlockBinding(program, ambient, limit));
    glLinkProgram(program);
    CHECK(draws(51, 102, 153));
}

static void uniforms_without_effect_keep_their_values(GLuint program) {
    GLint idle = glGetUniformLocation(program, "idle"), unit;
    float values[6];
    glGetUniformfv(program, glGetUniformLocation(program, "idle_presets[1]"), values);
    CHECK(values[0] == 3 && values[1] == 4);
    FAILS(GL_NO_ERROR, glUniform2fv(idle, 3, (float[]){5, 6, 7, 8, 9, 10}));
    FAILS(GL_INVALID_OPERATION, glUniform2i(idle + 1, 0, 0));
    glGetUniformfv(program, idle + 1, values);
    CHECK(values[0] == 7 && values[1] == 8);

    GLint matrix = glGetUniformLocation(program, "idle_matrix");
    glProgramUniformMatrix2x3fv(program, matrix, 1, GL_TRUE, (float[]){1, 4, 2, 5, 3, 6});
    glGetUniformfv(program, matrix, values);
    CHECK(!memcmp(values, (float[]){1, 2, 3, 4, 5, 6}, sizeof values));
    FAILS(GL_INVALID_OPERATION, glGetnUniformfv(program, matrix, sizeof values - 1, values));
    glGetUniformiv(program, glGetUniformLocation(program, "idle_maps[1]"), &unit);
    CHECK(unit == 5);
    FAILS(GL_INVALID_OPERATION, glUniform1f(3, 0));
    FAILS(GL_INVALID_OPERATION, glGetUniformfv(program, 0, values));
}

static void a_binary_draws_and_keeps_its_names(GLuint program) {
    GLint count = 0, formats[8];
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &count);
    CHECK(count > 0 && count <= (GLint)COUNT(formats));
    glGetIntegerv(GL_PROGRAM_BINARY_FORMATS, formats);
    GLsizei length = parameter(program, GL_PROGRAM_BINARY_LENGTH);
    char *binary = malloc(length);
    GLenum format;
    glGetProgramBinary(program, length, NULL, &format, binary);
    CHECK(format == (GLenum)formats[count - 1]);

    GLuint loaded = glCreateProgram();
    glProgramBinary(loaded, format, binary, length);
    FAILS(GL_INVALID_ENUM, glProgramBinary(loaded, GL_FLOAT, binary, length));
    glUseProgram(loaded);
    glUniform1f(glGetUniformLocation(loaded, "red"), 0.8f);
    CHECK(draws(204, 102, 153));
    glUseProgram(program);
    CHECK(draws(51, 102, 153));
    FAILS(GL_NO_ERROR, glProgramBinary(loaded, format, binary, length - 1));
    FAILS(GL_INVALID_OPERATION, glUseProgram(loaded));
    free(binary);
}

static void an_error_is_explained_once(GLuint program) {
    char message[256];
    glEnable(GL_DEBUG_OUTPUT);
    FAILS(GL_INVALID_OPERATION, glUniform1i(glGetUniformLocation(program, "red"), 1));
    CHECK(glGetDebugMessageLog(2, sizeof message, NULL, NULL, NULL, NULL, NULL, message) == 1);
    CHECK(strstr(message, "location 2 is a GL_FLOAT"));
    glDisable(GL_DEBUG_OUTPUT);
}

static void a_pipeline_that_does_not_match_is_invalid(void) {
    GLuint pipeline;
    GLint is_valid = GL_TRUE;
    char log[1024] = "";
    glCreateProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, link_alone(GL_VERTEX_SHADER, "screen.vert"));
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, link_alone(GL_FRAGMENT_SHADER, "elsewhere.frag"));
    glValidateProgramPipeline(pipeline);
    glGetProgramPipelineiv(pipeline, GL_VALIDATE_STATUS, &is_valid);
    glGetProgramPipelineInfoLog(pipeline, sizeof log, NULL, log);
    CHECK(!is_valid && strstr(log, "error[interface-missing]"));
}

static void a_failed_link_leaves_the_old_code_in_use(GLuint program, GLuint fragment) {
    glDetachShader(program, fragment);
    CHECK(!glIsShader(fragment));
    attach(program, GL_FRAGMENT_SHADER, "mismatch.frag");
    FAILS(GL_NO_ERROR, glLinkProgram(program));
    char log[1024];
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    CHECK(!parameter(program, GL_LINK_STATUS) && strstr(log, "error[interface-type]"));
    FAILS(GL_INVALID_OPERATION, glUseProgram(program));
    CHECK(draws(51, 102, 153));
}

static void the_first_error_is_kept(GLuint program) {
    glEnable(GL_FLOAT);
    glGetUniformLocation(program, "red");
    CHECK(glGetError() == GL_INVALID_ENUM && glGetError() == GL_NO_ERROR);
    glGetUniformLocation(program, "red");
    glEnable(GL_FLOAT);
    CHECK(glGetError() == GL_INVALID_OPERATION && glGetError() == GL_NO_ERROR);
}

// The program is linked from SPIR-V, then from both kinds, and then from GLSL.
static void glsl_is_left_to_mesa(void) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, "screen.vert");
    attach(program, GL_FRAGMENT_SHADER, "small.frag");
    glLinkProgram(program);
    CHECK(parameter(program, GL_LINK_STATUS));
    const char *vertex = "#version 450\n"
                         "void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID >> 1) * 4 - 1, 0, 1); }";
    const char *fragment = "#version 450\nuniform vec4 tint; out vec4 color; void main() { color = tint; }";
    GLuint shaders[2];
    glGetAttachedShaders(program, 2, NULL, shaders);
    FAILS(GL_INVALID_OPERATION, glCompileShader(shaders[0]));
    for (int at = 0; at < 2; at++) {
        glShaderSource(shaders[at], 1, at ? &fragment : &vertex, NULL);
        glCompileShader(shaders[at]);
        glLinkProgram(program);
        CHECK(parameter(program, GL_LINK_STATUS) == at);
    }
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "tint"), 0, 1, 0, 1);
    CHECK(draws(0, 255, 0));
}

static void a_pipeline_holds_its_programs(void) {
    GLuint vertex = link_alone(GL_VERTEX_SHADER, "screen.vert"), fragment = link_alone(GL_FRAGMENT_SHADER, "scene.frag");
    GLuint pipeline;
    glUseProgram(0);
    glCreateProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex);
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragment);
    glActiveShaderProgram(pipeline, fragment);
    glDeleteProgram(fragment);
    glUniform1f(glGetUniformLocation(fragment, "red"), 1);
    glUniform2f(glGetUniformLocation(fragment, "idle"), 1, 1);
    CHECK(parameter(fragment, GL_DELETE_STATUS) == GL_TRUE && draws(255, 102, 153));
    glDeleteProgramPipelines(1, &pipeline);
    FAILS(GL_INVALID_VALUE, parameter(fragment, GL_DELETE_STATUS));
}

static void two_views_of_one_binding_run(void) {
    GLuint program = link_alone(GL_COMPUTE_SHADER, "views.comp"), result;
    GLuint buffer = bind_buffer(GL_SHADER_STORAGE_BUFFER, 5, 0, 42);
    for (GLuint block = 0; block < 2; block++)
        glShaderStorageBlockBinding(program, block, 5);
    glValidateProgram(program);
    CHECK(parameter(program, GL_VALIDATE_STATUS));
    glUseProgram(program);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(buffer, 4, sizeof result, &result);
    CHECK(glGetError() == GL_NO_ERROR && result == 42);
}

static void uniforms_start_as_the_link_says(void) {
    GLuint program = glCreateProgram(), textures[2];
    attach(program, GL_VERTEX_SHADER, "coat.vert");
    attach(program, GL_FRAGMENT_SHADER, "coat.frag");
    glLinkProgram(program);
    glUseProgram(program);
    glCreateTextures(GL_TEXTURE_2D, 2, textures);
    for (int unit = 0; unit < 2; unit++) {
        glTextureStorage2D(textures[unit], 1, GL_R8, 1, 1);
        glTextureSubImage2D(textures[unit], 0, 0, 0, 1, 1, GL_RED, GL_UNSIGNED_BYTE, &(GLubyte){10 + unit});
        glBindTextureUnit(unit, textures[unit]);
    }
    FAILS(GL_NO_ERROR, glUniform1f(5, 1));
    FAILS(GL_INVALID_OPERATION, glUniform1f(4, 1));
    FAILS(GL_INVALID_OPERATION, glUniform1f(6, 1));
    CHECK(draws(10, 11, 153));
    glUniform1i(glGetUniformLocation(program, "coat.gloss"), 1);
    CHECK(draws(11, 11, 153));
}

// Links the two stages with their uniforms `shift` locations further, where glslang puts none.
static GLuint link_shared(GLuint shift) {
    enum { DECORATE = 4 << 16 | 71, LOCATION = 30, VARIABLE = 4 << 16 | 59, UNIFORM_CONSTANT = 0 };
    GLuint program = glCreateProgram();
    for (int stage = 0; stage < 2; stage++) {
        Module module = read_module(stage ? "shared.frag" : "shared.vert");
        GLuint *words = (GLuint *)module.bytes, *end = words + module.size / 4;
        for (GLuint *variable = words + 5; variable < end; variable += *variable >> 16)
            for (GLuint *op = words + 5; *variable == VARIABLE && op < variable; op += *op >> 16)
                if (*op == DECORATE && op[1] == variable[2] && op[2] == LOCATION && variable[3] == UNIFORM_CONSTANT)
                    op[3] += shift;
        GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.bytes, module.size);
        specialize(shader, "main", 0, NULL, NULL);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    CHECK(glGetUniformLocation(program, "page") == (GLint)shift + 6);
    return program;
}

static void two_stages_share_a_struct_and_a_sampler(GLuint shift) {
    GLuint program = link_shared(shift), textures[2];
    glUseProgram(program);
    glCreateTextures(GL_TEXTURE_2D, 2, textures);
    for (int at = 0; at < 2; at++) {
        glTextureStorage2D(textures[at], 1, GL_R8, 1, 1);
        glTextureSubImage2D(textures[at], 0, 0, 0, 1, 1, GL_RED, GL_UNSIGNED_BYTE, &(GLubyte){20 + at});
        glBindTextureUnit(2 + at, textures[at]);
    }
    GLint gains = glGetUniformLocation(program, "lamps[1].gains");
    glUniform1fv(gains, 2, (float[]){0.2f, 0.4f});
    CHECK(draws(51, 102, 40));
    glProgramUniform1i(program, glGetUniformLocation(program, "page"), 3);
    CHECK(draws(51, 102, 42));
    float gain = 0;
    glGetUniformfv(program, gains + 1, &gain);
    CHECK(gain == 0.4f);
    FAILS(GL_INVALID_OPERATION, glUniform1f(gains + 7, 1));
}

static void copies_without_room_fail_the_link(void) {
    GLint limit;
    glGetIntegerv(GL_MAX_UNIFORM_LOCATIONS, &limit);
    Module module = read_module("crowded.geom");
    GLuint program = link_shared(0), shader = glCreateShader(GL_GEOMETRY_SHADER), id = 0, unused = limit - 7;
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.bytes, module.size);
    specialize(shader, "main", 1, &id, &unused);
    glAttachShader(program, shader);
    glLinkProgram(program);
    char log[1024];
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    CHECK(!parameter(program, GL_LINK_STATUS) && strstr(log, "too few locations are free"));
}

static void the_nv_names_reach_the_same_uniforms(void) {
    PFNGLPROGRAMUNIFORM1I64NVPROC set = (PFNGLPROGRAMUNIFORM1I64NVPROC)eglGetProcAddress("glProgramUniform1i64NV");
    PFNGLUNIFORM1I64VNVPROC set_active = (PFNGLUNIFORM1I64VNVPROC)eglGetProcAddress("glUniform1i64vNV");
    PFNGLGETUNIFORMI64VNVPROC get = (PFNGLGETUNIFORMI64VNVPROC)eglGetProcAddress("glGetUniformi64vNV");
    GLuint program = link_alone(GL_COMPUTE_SHADER, "wide.comp");
    GLint value = 0;
    GLint64EXT wide = 0;
    set(program, 0, -5);
    glGetUniformiv(program, 0, &value);
    glUseProgram(program);
    set_active(0, 1, &(GLint64EXT){1ll << 40});
    get(program, 0, &wide);
    CHECK(value == -5 && wide == 1ll << 40 && glGetError() == GL_NO_ERROR);
}

static void a_pipeline_that_cannot_draw_dispatches(void) {
    GLuint pipeline, result, buffer = bind_buffer(GL_SHADER_STORAGE_BUFFER, 3, 0, 0);
    bind_buffer(GL_ATOMIC_COUNTER_BUFFER, 0, 0, 0);
    glUseProgram(0);
    glCreateProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, link_alone(GL_VERTEX_SHADER, "small.vert"));
    glUseProgramStages(pipeline, GL_TESS_CONTROL_SHADER_BIT, link_alone(GL_TESS_CONTROL_SHADER, "small.tesc"));
    glUseProgramStages(pipeline, GL_COMPUTE_SHADER_BIT, link_alone(GL_COMPUTE_SHADER, "small.comp"));
    FAILS(GL_NO_ERROR, glDispatchCompute(1, 1, 1));
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(buffer, 0, sizeof result, &result);
    CHECK(result > 0);
    glDeleteProgramPipelines(1, &pipeline);
}

static void share_groups_are_apart(EGLContext first) {
    GLuint fragment, program = link_scene(&fragment);
    EGLContext sibling = open_context(first);
    glUseProgram(program);
    EGLContext stranger = open_context(EGL_NO_CONTEXT);
    FAILS(GL_INVALID_VALUE, glGetUniformLocation(program, "red"));
    make_current(first);
    glDeleteProgram(program);
    destroy_context(first);
    destroy_context(stranger);
    CHECK(glGetUniformLocation(program, "red") == 2);
    make_current(sibling);
    CHECK(glGetUniformLocation(program, "red") == 2);
    glUseProgram(0);
    FAILS(GL_INVALID_VALUE, glGetShaderiv(fragment, GL_SHADER_TYPE, &(GLint){0}));
}

int main(void) {
    EGLContext context = open_context(EGL_NO_CONTEXT);
    prepare_to_draw();
    GLuint fragment, program = link_scene(&fragment);
    a_name_and_an_offset_reach_the_pixel(program);
    blocks_are_rebound_by_their_index(program);
    uniforms_without_effect_keep_their_values(program);
    a_binary_draws_and_keeps_its_names(program);
    an_error_is_explained_once(program);
    a_failed_link_leaves_the_old_code_in_use(program, fragment);
    the_first_error_is_kept(program);
    glsl_is_left_to_mesa();
    a_pipeline_holds_its_programs();
    a_pipeline_that_does_not_match_is_invalid();
    two_views_of_one_binding_run();
    uniforms_start_as_the_link_says();
    two_stages_share_a_struct_and_a_sampler(0);
    two_stages_share_a_struct_and_a_sampler(60000);
    copies_without_room_fail_the_link();
    the_nv_names_reach_the_same_uniforms();
    a_pipeline_that_cannot_draw_dispatches();
    share_groups_are_apart(context);
    close_display();
}
