// The calls of model.c on programs.

static unsigned pick_stages(void) {
    return PICK(VERTEX, VERTEX, FRAGMENT, FRAGMENT, GEOMETRY, VERTEX | FRAGMENT, VERTEX | FRAGMENT, VERTEX | GEOMETRY,
                VERTEX | GEOMETRY | FRAGMENT, COMPUTE);
}

static void compare_link(GLuint program) {
    CALL(GetProgramiv, program, GL_LINK_STATUS, out.values);
    CALL(GetProgramiv, program, GL_COMPLETION_STATUS_ARB, out.values);
    if (parameter(program, GL_LINK_STATUS)) {
        CALL(GetProgramiv, program, GL_PROGRAM_SEPARABLE, out.values);
        last_stages[program] = stages_of(program);
    }
}

static void link_stages(GLuint program, unsigned stages) {
    NOTE("stages %#x", stages);
    GLint is_separable = below(5) > 0;
    CALL(ProgramParameteri, program, GL_PROGRAM_SEPARABLE, is_separable);
    for (size_t stage = 0; stage < COUNT(STAGES); stage++)
        if (stages >> stage & 1)
            CALL(AttachShader, program, shaders[stage]);
    CALL(LinkProgram, program);
    for (size_t stage = 0; stage < COUNT(STAGES); stage++)
        if (stages >> stage & 1)
            CALL(DetachShader, program, shaders[stage]);
    compare_link(program);
    links += parameter(program, GL_LINK_STATUS);
}

static GLuint create_program(void) {
    GLuint program;
    BOTH("CreateProgram", program = glCreateProgram(), glspvCreateNamedProgram(ours, program));
    CHECK(program < COUNT(last_stages));
    last_stages[program] = is_leaked[program] = 0;
    return program;
}

static GLuint build_program(unsigned stages) {
    GLuint program = create_program();
    link_stages(program, stages);
    return program;
}

// Mesa crashes if a program in a pipeline is linked again without one of its stages.
static void relink(GLuint program) {
    unsigned stages = pick_stages() | last_stages[program];
    if (stages & COMPUTE && last_stages[program])
        stages = last_stages[program];
    // Nor does it run a stage that the current program gains.
    if (stages != last_stages[program])
        stop_using();
    link_stages(program, below(4) ? stages : 0);
}

static void replace_program(GLuint program) {
    GLuint *place = &programs[below(COUNT(programs))];
    if (*place != program && !is_leaked[*place])
        CALL(DeleteProgram, *place);
    *place = program;
}

// Mesa's samplers go on using the units that they had when it saved, though it reports the first ones.
static void reset_units(GLuint program) {
    GlspvLinked *linked = glspvGetLinked(ours, program);
    for (GLint location = 0; location < glspvGetLocationCount(linked); location++) {
        GLint unit = glspvGetUniformUnit(linked, location);
        if (unit < 0)
            continue;
        CALL(GetUniformiv, program, location, out.values);
        CALL(ProgramUniform1i, program, location, unit + 1);
        CALL(ProgramUniform1i, program, location, unit);
    }
    glspvDestroyLinked(linked);
}

// Each side saves and loads its own binary, so only errors and what follows are compared.
static void save_and_load(GLuint program) {
    static char binaries[2][1 << 20];
    GLsizei lengths[2] = {0}, room = below(6) ? (GLsizei)sizeof *binaries : glspvIsProgram(ours, program) ? PICK(-1, 9) : 9;
    GLenum formats[2];
    NOTE("room %d", room);
    BOTH("GetProgramBinary", glGetProgramBinary(program, room, &lengths[0], &formats[0], binaries[0]),
         glspvGetProgramBinary(ours, program, room, &lengths[1], &formats[1], binaries[1]));
    if (out.error)
        return;
    GLint length;
    glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &length);
    CHECK(length == lengths[0] && parameter(program, GL_PROGRAM_BINARY_LENGTH) == lengths[1]);
    unsigned damage = below(10), place = below(1 << 20);
    for (int side = 0; side < 2; side++)
        switch (damage) {
        case 0: binaries[side][place % lengths[side]] ^= 4; break;
        case 1: lengths[side]--; break;
        case 2: lengths[side] = -1; break;
        case 3: formats[side] = GL_FLOAT; break;
        }
    // Mesa forgets the last link even when it refuses the call, and leaves the old code in pipelines.
    bool needs_new = on_mesa && (damage == 2 || damage == 3 || is_in_a_pipeline(program));
    GLuint loaded = below(3) || needs_new ? create_program() : program;
    NOTE("damage %u", damage);
    BOTH("ProgramBinary", glProgramBinary(loaded, formats[0], binaries[0], lengths[0]),
         glspvProgramBinary(ours, loaded, formats[1], binaries[1], lengths[1]));
    compare_link(loaded);
    loads += damage > 3;
    CHECK(damage <= 3 || parameter(loaded, GL_LINK_STATUS));
    if (on_mesa && damage > 3)
        reset_units(loaded);
    replace_program(loaded);
}

// Mesa does not let go of a deleted program that has been current in place of one with more stages.
static void use(GLuint program) {
    if (parameter(program, GL_LINK_STATUS))
        stop_using();
    CALL(UseProgram, program);
}

static void program_call(void) {
    GLuint program = pick_program();
    switch (below(12)) {
    case 0: replace_program(build_program(pick_stages())); break;
    case 1:
        if (glspvIsProgram(ours, program))
            relink(program);
        break;
    case 2:
    case 3: save_and_load(program); break;
    case 4: CALL(GetIntegerv, GL_CURRENT_PROGRAM, out.values); break;
    case 5:
    case 6:
        CALL(ValidateProgram, program);
        if (glspvIsProgram(ours, program))
            glspvGetProgramInfoLog(ours, program, sizeof note, NULL, note);
        if (!on_mesa || mesa_can_validate(program))
            CALL(GetProgramiv, program, GL_VALIDATE_STATUS, out.values);
        break;
    case 7: ASK(IsProgram, program); break;
    case 8:
    case 9: use(program); break;
    default: CALL(UseProgram, 0);
    }
}

static void subroutine_call(void) {
    GLuint program = pick_program();
    size_t stage = below(COUNT(STAGES));
    GLenum type = glspvIsProgram(ours, program) && !below(10) ? GL_FLOAT : STAGES[stage].type;
    GLenum pname = PICK(GL_ACTIVE_SUBROUTINES, GL_ACTIVE_SUBROUTINE_UNIFORMS, GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS,
                        GL_ACTIVE_SUBROUTINE_MAX_LENGTH, GL_ACTIVE_SUBROUTINE_UNIFORM_MAX_LENGTH, GL_FLOAT);
    NOTE("type %#x, pname %#x, stages %#x", type, pname, stages_of(program));
    unsigned call = below(8);
    // The example driver leaves the two calls that take no program to Mesa.
    on_mesa |= call >= 6;
    // Mesa has one error for a type that is no stage's, and for a stage that the program lacks.
    if (type == GL_FLOAT)
        FAULT(true, GL_INVALID_OPERATION, GL_INVALID_ENUM);
    else if (call < 6 && glspvIsProgram(ours, program) && !(stages_of(program) >> stage & 1))
        FAULT(call != 2 || stages_of(program), GL_INVALID_OPERATION, call < 3 ? GL_NO_ERROR : GL_INVALID_VALUE);
    switch (call) {
    case 0:
        // Nor does it look at the parameter of a stage that the program lacks.
        if (!on_mesa || pname != GL_FLOAT || stages_of(program) >> stage & 1)
            CALL(GetProgramStageiv, program, type, pname, out.values);
        break;
    case 1: ASK(GetSubroutineIndex, program, type, "shade"); break;
    case 2: ASK(GetSubroutineUniformLocation, program, type, "shade"); break;
    case 3: CALL(GetActiveSubroutineName, program, type, 0, ROOM, &out.length, out.text); break;
    case 4: CALL(GetActiveSubroutineUniformName, program, type, 0, ROOM, &out.length, out.text); break;
    case 5: CALL(GetActiveSubroutineUniformiv, program, type, 0, GL_NUM_COMPATIBLE_SUBROUTINES, out.values); break;
    // With a count of 0, Mesa crashes.
    case 6: CALL(UniformSubroutinesuiv, type, 1, &program); break;
    default: CALL(GetUniformSubroutineuiv, type, 0, (GLuint *)out.values);
    }
}
