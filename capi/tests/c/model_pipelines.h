// The calls of model.c on pipelines.

// Each side picks its own names: the driver's, then glspv's.
typedef GLuint Pipeline[2];
static Pipeline pipelines[3];
enum { NO_PIPELINE = 9999 };

static void forget_pipelines(void) {
    for (size_t at = 0; at < COUNT(pipelines); at++)
        pipelines[at][0] = pipelines[at][1] = NO_PIPELINE;
}

static GLuint program_of(const Pipeline pipeline, size_t stage) {
    GLint program = 0;
    if (glspvIsProgramPipeline(ours, pipeline[1]))
        glspvGetProgramPipelineiv(ours, pipeline[1], STAGES[stage].type, &program);
    return program;
}

static bool is_in_a_pipeline(GLuint program) {
    for (size_t at = 0; at < COUNT(pipelines) * COUNT(STAGES); at++)
        if (program_of(pipelines[at / COUNT(STAGES)], at % COUNT(STAGES)) == program)
            return true;
    return false;
}

#define ON_PIPELINE(name, ...) \
    BOTH(#name "(" #__VA_ARGS__ ")", gl##name(pipeline[0], __VA_ARGS__), glspv##name(ours, pipeline[1], __VA_ARGS__))

// While a program is current, Mesa does not unbind a pipeline, not even one that is deleted.
static void stop_using(void) {
    CALL(UseProgram, 0);
}

static void delete_pipeline(Pipeline pipeline, GLsizei count) {
    stop_using();
    BOTH("DeleteProgramPipelines", glDeleteProgramPipelines(count, &pipeline[0]),
         glspvDeleteProgramPipelines(ours, count, &pipeline[1]));
    if (count > 0)
        pipeline[0] = pipeline[1] = NO_PIPELINE;
}

static void make_pipeline(Pipeline pipeline, GLsizei count) {
    delete_pipeline(pipeline, 1);
    if (below(2))
        BOTH("GenProgramPipelines", glGenProgramPipelines(count, &pipeline[0]), glspvGenProgramPipelines(ours, count, &pipeline[1]));
    else
        BOTH("CreateProgramPipelines", glCreateProgramPipelines(count, &pipeline[0]),
             glspvCreateProgramPipelines(ours, count, &pipeline[1]));
}

// False if Mesa cannot be compared: in a pipeline, it lets samplers of any types share unit 0.
static bool validate_pipeline(Pipeline pipeline) {
    BOTH("ValidateProgramPipeline", glValidateProgramPipeline(pipeline[0]), glspvValidateProgramPipeline(ours, pipeline[1]));
    if (out.error)
        return true;
    char log[2][200] = {"", ""};
    glGetProgramPipelineInfoLog(pipeline[0], sizeof *log, NULL, log[0]);
    glspvGetProgramPipelineInfoLog(ours, pipeline[1], sizeof *log, NULL, log[1]);
    NOTE("logs: %s\n%s", log[0], log[1]);
    // The example driver leaves a pipeline to Mesa if one of its programs has failed to link again.
    bool is_mesas = !through_driver;
    for (size_t stage = 0; stage < COUNT(STAGES); stage++)
        is_mesas |= program_of(pipeline, stage) && !parameter(program_of(pipeline, stage), GL_LINK_STATUS);
    bool is_excused = strstr(log[1], "texture unit 0 ");
    if (!is_mesas || !is_excused) {
        ON_PIPELINE(GetProgramPipelineiv, GL_VALIDATE_STATUS, out.values);
        out.values[0] ? valid++ : invalid++;
    }
    CHECK(is_mesas || !strcmp(log[0], log[1]));
    return !is_excused;
}

static void bind_pipeline(Pipeline pipeline) {
    BOTH("BindProgramPipeline", glBindProgramPipeline(pipeline[0]), glspvBindProgramPipeline(ours, pipeline[1]));
}

static void draw(void) {
    GLint program = 0, bound = 0;
    glspvGetIntegerv(ours, GL_CURRENT_PROGRAM, &program);
    glspvGetIntegerv(ours, GL_PROGRAM_PIPELINE_BINDING, &bound);
    // Mesa draws by an outdated verdict, unless the pipeline is validated and bound again.
    for (size_t at = 0; at < COUNT(pipelines) && !program; at++) {
        if (pipelines[at][1] != (GLuint)bound)
            continue;
        if (!validate_pipeline(pipelines[at]))
            return;
        CALL(BindProgramPipeline, 0);
        bind_pipeline(pipelines[at]);
    }
    NOTE("current stages %#x, linked %d", last_stages[program], parameter(program, GL_LINK_STATUS));
    // A failed link makes it forget a clash between the samplers of the code that still runs.
    if (mesa_can_validate(program) && (!program || parameter(program, GL_LINK_STATUS)))
        BOTH("DrawArrays", glDrawArrays(GL_POINTS, 0, 0), glspvValidateDraw(ours));
}

// Mesa does not let go of a program that has taken the place of one with a stage that it lacks.
static void use_stages(Pipeline pipeline, GLbitfield bits, GLuint program) {
    bool leaks = false;
    for (size_t stage = 0; stage < COUNT(STAGES); stage++)
        leaks |= program && program_of(pipeline, stage) && !(last_stages[program] >> stage & 1);
    if (leaks && parameter(program, GL_DELETE_STATUS))
        return;
    is_leaked[program] |= leaks;
    ON_PIPELINE(UseProgramStages, bits, program);
}

static void pipeline_call(void) {
    GLuint *pipeline = pipelines[below(COUNT(pipelines))], program = pick_program();
    GLsizei count = below(10) ? 1 : PICK(-1, 0);
    GLbitfield bits = below(2) ? GL_ALL_SHADER_BITS : below(70);
    // The bits next to those of GL's stages belong to extensions.
    if (bits != GL_ALL_SHADER_BITS && bits >= 64)
        bits ^= 64 | 1 << 20;
    GLenum pname = PICK(GL_ACTIVE_PROGRAM, GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER,
                        GL_TESS_CONTROL_SHADER, GL_FLOAT);
    // The example driver leaves pipelines to Mesa, but for their validation.
    on_mesa = true;
    NOTE("bits %#x, pname %#x, stages %#x", bits, pname, stages_of(program));
    switch (pipeline[0] == NO_PIPELINE && below(2) ? 0 : below(40)) {
    case 0: make_pipeline(pipeline, count); break;
    case 1: delete_pipeline(pipeline, count); break;
    case 2:
        BOTH("IsProgramPipeline", out.result = glIsProgramPipeline(pipeline[0]),
             out.result = glspvIsProgramPipeline(ours, pipeline[1]));
        break;
    case 3:
        stop_using();
        CALL(BindProgramPipeline, 0);
        break;
    case 4 ... 7: bind_pipeline(pipeline); break;
    case 8 ... 11: ON_PIPELINE(ActiveShaderProgram, program); break;
    case 12 ... 16: ON_PIPELINE(GetProgramPipelineiv, pname, out.values); break;
    case 17 ... 22: validate_pipeline(pipeline); break;
    case 23 ... 26: draw(); break;
    case 27:
        // Mesa takes a name that has only been generated for an object.
        if (pipeline[1] == NO_PIPELINE || glspvIsProgramPipeline(ours, pipeline[1]))
            ON_PIPELINE(GetProgramPipelineInfoLog, count < 0 ? -1 : 1, &out.length, out.text);
        break;
    case 28 ... 30: ON_PIPELINE(UseProgramStages, bits, 0); break;
    default: use_stages(pipeline, bits, program);
    }
}
