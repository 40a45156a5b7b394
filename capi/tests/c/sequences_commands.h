// The calls of sequences.c that change objects.

static void load(GLuint shader, size_t stage) {
    CALL(ShaderBinary, 1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, modules[stage].bytes, modules[stage].size);
}

static void load_wrongly(GLuint shader) {
    const GLenum format = GL_SHADER_BINARY_FORMAT_SPIR_V;
    const GLuint shaders[] = {shader, pick_name(glspvIsShader)};
    const Module *module = &modules[below(COUNT(STAGES))];
    // Mesa uses freed memory if a shader is listed twice.
    GLsizei count = on_mesa && shaders[0] == shaders[1] ? 1 : 2;
    switch (glspvIsShader(ours, shader) ? below(4) : 3) {
    case 0: CALL(ShaderBinary, 1, shaders, GL_FLOAT, module->bytes, module->size); break;
    case 1: CALL(ShaderBinary, -1, shaders, format, module->bytes, module->size); break;
    case 2: CALL(ShaderBinary, 1, shaders, format, module->bytes, -4); break;
    default: CALL(ShaderBinary, count, shaders, format, module->bytes, module->size);
    }
}

static void specialize_both(GLuint shader, const char *entry, GLuint count, GLuint id) {
    const GLuint value = 5;
    FAULT(!strcmp(entry, "main"), GL_INVALID_VALUE, GL_INVALID_OPERATION);
    BOTH("SpecializeShader", specialize(shader, entry, count, &id, &value),
         glspvSpecializeShader(ours, shader, entry, count, &id, &value));
}

// Mesa does not let go of a deleted program that has been current in place of one with more stages.
static void stop_using(void) {
    CALL(UseProgram, 0);
}

static void use(GLuint program) {
    if (is_linked(ours, program))
        stop_using();
    CALL(UseProgram, program);
}

static unsigned attached_stages(GLuint program) {
    GLuint shaders[64];
    GLsizei count = 0;
    if (glspvIsProgram(ours, program))
        glspvGetAttachedShaders(ours, program, COUNT(shaders), &count, shaders);
    unsigned stages = 0;
    for (GLsizei at = 0; at < count; at++)
        for (size_t stage = 0; stage < COUNT(STAGES); stage++)
            stages |= ((GLenum)shader_parameter(shaders[at], GL_SHADER_TYPE) == STAGES[stage].type) << stage;
    return stages;
}

static void link_both(GLuint program) {
    unsigned stages = attached_stages(program);
    // Mesa uses freed memory if a program that is linked again has lost its transform feedback, or
    // all stages before the rasterizer. This is so under the example driver too.
    unsigned earlier = linked_stages[program];
    if (stages && (earlier & ~stages & GEOMETRY || (earlier & BEFORE_RASTERIZER && !(stages & BEFORE_RASTERIZER))))
        return;
    // Mesa, also as a back end, refuses a control stage without an evaluation stage.
    if ((stages & (CONTROL | EVALUATION)) == CONTROL)
        return;
    GLint current;
    glGetIntegerv(GL_CURRENT_PROGRAM, &current);
    if ((GLuint)current == program && earlier & ~stages)
        stop_using();
    linked_stages[program] |= stages;
    NOTE("stages %#x", stages);
    CALL(LinkProgram, program);
    CALL(GetProgramiv, program, GL_LINK_STATUS, out.values);
    has_pending_setting[program] = false;
    links += is_linked(ours, program);
    for (int burst = is_linked(ours, program) ? 500 : 0; burst > 0; burst--)
        query(program);
}

// Chance alone would seldom get as far as a program of several stages.
static void build_program(void) {
    GLuint program = create(0);
    CALL(ProgramParameteri, program, GL_PROGRAM_SEPARABLE, step % 2);
    unsigned stages = below(64);
    if (below(2))
        stages = PICK(VERTEX | FRAGMENT, VERTEX | GEOMETRY, BEFORE_RASTERIZER | FRAGMENT, COMPUTE);
    for (size_t stage = 0; stage < COUNT(STAGES); stage++) {
        if (stages >> stage & 1) {
            GLuint shader = create(STAGES[stage].type);
            load(shader, stage);
            specialize_both(shader, "main", 0, 0);
            CALL(AttachShader, program, shader);
        }
    }
    link_both(program);
}

static void command(void) {
    on_mesa = !through_driver;
    GLuint shader = pick_name(glspvIsShader), program = pick_name(glspvIsProgram), attached = 0;
    if (glspvIsProgram(ours, program))
        glspvGetAttachedShaders(ours, program, 1, NULL, &attached);
    GLenum pname = PICK(GL_PROGRAM_SEPARABLE, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_LINK_STATUS);
    GLint value = PICK(0, 1, 1, 2), binding = PICK(0, 5, 7, 100000), index = PICK(0, 0, 0, 1);
    NOTE("pname %#x, value %d, binding %d", pname, value, binding);
    switch (below(18)) {
    case 0: create(PICK(0, GL_VERTEX_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER, GL_FLOAT)); break;
    case 1: CALL(DeleteShader, shader); break;
    case 2: CALL(DeleteProgram, program); break;
    case 3: CALL(AttachShader, program, shader); break;
    case 4: CALL(DetachShader, program, shader); break;
    case 5: CALL(DetachShader, program, attached); break;
    case 6: load(shader, below(COUNT(STAGES))); break;
    case 7: load_wrongly(shader); break;
    case 8: specialize_both(shader, "main", 0, 0); break;
    case 9: specialize_both(shader, below(2) ? "main" : "other", below(2), PICK(7, 8)); break;
    case 10:
        CALL(ProgramParameteri, program, pname, value);
        has_pending_setting[program] = true;
        break;
    case 11: use(program); break;
    case 12: CALL(UniformBlockBinding, program, index, binding); break;
    case 13: CALL(ShaderStorageBlockBinding, program, index, binding); break;
    case 14: link_both(program); break;
    default: build_program();
    }
}
