// The calls of sequences.c that read objects.

static void query_object(GLuint program) {
    GLuint shader = pick_name(glspvIsShader), name = names[below(NAMES)];
    GLenum of_shader = PICK(GL_SHADER_TYPE, GL_DELETE_STATUS, GL_COMPILE_STATUS, GL_SPIR_V_BINARY,
                            GL_SHADER_SOURCE_LENGTH, GL_LINK_STATUS);
    GLenum pname = PICK(GL_DELETE_STATUS, GL_LINK_STATUS, GL_VALIDATE_STATUS, GL_ATTACHED_SHADERS, GL_ACTIVE_ATTRIBUTES,
                        GL_ACTIVE_ATTRIBUTE_MAX_LENGTH, GL_ACTIVE_UNIFORMS, GL_ACTIVE_UNIFORM_MAX_LENGTH,
                        GL_ACTIVE_UNIFORM_BLOCKS, GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH,
                        GL_ACTIVE_ATOMIC_COUNTER_BUFFERS, GL_TRANSFORM_FEEDBACK_BUFFER_MODE,
                        GL_TRANSFORM_FEEDBACK_VARYINGS, GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH,
                        GL_GEOMETRY_VERTICES_OUT, GL_GEOMETRY_INPUT_TYPE, GL_GEOMETRY_OUTPUT_TYPE,
                        GL_GEOMETRY_SHADER_INVOCATIONS, GL_TESS_CONTROL_OUTPUT_VERTICES, GL_TESS_GEN_MODE,
                        GL_TESS_GEN_SPACING, GL_TESS_GEN_VERTEX_ORDER, GL_TESS_GEN_POINT_MODE,
                        GL_COMPUTE_WORK_GROUP_SIZE, GL_PROGRAM_SEPARABLE, GL_PROGRAM_BINARY_RETRIEVABLE_HINT,
                        GL_COMPILE_STATUS);
    // After a failed link, Mesa crashes on these.
    if (on_mesa && linked_stages[program] && !is_linked(ours, program) &&
        (pname == GL_TRANSFORM_FEEDBACK_VARYINGS || pname == GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH))
        return;
    // Mesa reports the value that the next link will use.
    if (on_mesa && pname == GL_PROGRAM_SEPARABLE && has_pending_setting[program])
        return;
    // Mesa lets a link that fails put the hint into effect.
    bool has_failed = !is_linked(ours, program) && program_parameter(program, GL_INFO_LOG_LENGTH) > 0;
    if (on_mesa && pname == GL_PROGRAM_BINARY_RETRIEVABLE_HINT && has_failed)
        return;
    GLsizei room = glspvIsProgram(ours, program) ? PICK(-1, 0, 1, ROOM) : ROOM;
    NOTE("of_shader %#x, pname %#x", of_shader, pname);
    switch (below(8)) {
    case 0: ASK(IsShader, name); break;
    case 1: ASK(IsProgram, name); break;
    case 2: CALL(GetAttachedShaders, program, room, &out.length, (GLuint *)out.values); break;
    case 3:
    case 4: CALL(GetShaderiv, shader, of_shader, out.values); break;
    default: CALL(GetProgramiv, program, pname, out.values);
    }
}

static void query_resource(GLuint program) {
    GLenum interface = PICK(GL_UNIFORM, GL_UNIFORM_BLOCK, GL_BUFFER_VARIABLE, GL_SHADER_STORAGE_BLOCK,
                            GL_ATOMIC_COUNTER_BUFFER, GL_PROGRAM_INPUT, GL_PROGRAM_OUTPUT, GL_TRANSFORM_FEEDBACK_VARYING,
                            GL_TRANSFORM_FEEDBACK_BUFFER, GL_VERTEX_SUBROUTINE, GL_COMPUTE_SUBROUTINE_UNIFORM, GL_FLOAT);
    GLenum pname = PICK(GL_ACTIVE_RESOURCES, GL_MAX_NAME_LENGTH, GL_MAX_NUM_ACTIVE_VARIABLES,
                        GL_MAX_NUM_COMPATIBLE_SUBROUTINES, GL_FLOAT);
    // The properties from GL_NAME_LENGTH to GL_LOCATION_INDEX have consecutive numbers.
    GLenum property = below(4) ? GL_NAME_LENGTH + below(GL_LOCATION_INDEX - GL_NAME_LENGTH + 1)
                               : (GLenum)PICK(GL_LOCATION_COMPONENT, GL_IS_PER_PATCH, GL_TRANSFORM_FEEDBACK_BUFFER_INDEX,
                                              GL_TRANSFORM_FEEDBACK_BUFFER_STRIDE, GL_COMPATIBLE_SUBROUTINES, GL_FLOAT);
    GLuint index = pick_index(program, interface);
    NOTE("interface %#x, pname %#x, property %#x", interface, pname, property);
    switch (below(12)) {
    case 0: ASK(GetProgramResourceIndex, program, interface, "color"); break;
    case 1: ASK(GetProgramResourceLocation, program, interface, "color"); break;
    case 2: ASK(GetProgramResourceLocationIndex, program, interface, "color"); break;
    case 3: CALL(GetProgramResourceName, program, interface, index, ROOM, &out.length, out.text); break;
    case 4:
    case 5:
        FAULT(interface == GL_FLOAT || pname == GL_FLOAT, GL_INVALID_OPERATION, GL_INVALID_ENUM);
        CALL(GetProgramInterfaceiv, program, interface, pname, out.values);
        break;
    default:
        FAULT(interface == GL_FLOAT, GL_INVALID_VALUE, GL_INVALID_ENUM);
        has_faulty_location = on_mesa && interface == GL_PROGRAM_OUTPUT && property == GL_LOCATION;
        CALL(GetProgramResourceiv, program, interface, index, 1, &property, ROOM, &out.length, out.values);
    }
}

static void query_the_older_way(GLuint program) {
    GLuint index = pick_index(program, GL_UNIFORM), input = pick_index(program, GL_PROGRAM_INPUT);
    const char *name = "turn";
    // Most of these enums are consecutive. The first two runs take in one that the call refuses.
    GLenum of_uniform = below(8) ? GL_UNIFORM_TYPE + below(9) : GL_UNIFORM_ATOMIC_COUNTER_BUFFER_INDEX;
    GLenum of_block = below(4) ? GL_UNIFORM_BLOCK_BINDING + below(9)
                               : (GLenum)PICK(GL_UNIFORM_BLOCK_REFERENCED_BY_TESS_CONTROL_SHADER,
                                              GL_UNIFORM_BLOCK_REFERENCED_BY_TESS_EVALUATION_SHADER,
                                              GL_UNIFORM_BLOCK_REFERENCED_BY_COMPUTE_SHADER);
    GLenum of_counters = below(8) ? GL_ATOMIC_COUNTER_BUFFER_DATA_SIZE + below(9)
                                  : (GLenum)PICK(GL_ATOMIC_COUNTER_BUFFER_BINDING,
                                                 GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_COMPUTE_SHADER);
    NOTE("of_uniform %#x, of_block %#x, of_counters %#x", of_uniform, of_block, of_counters);
    switch (below(14)) {
    case 0: ASK(GetUniformLocation, program, name); break;
    case 1: ASK(GetUniformBlockIndex, program, "Block"); break;
    case 2: ASK(GetAttribLocation, program, "corner"); break;
    case 3: ASK(GetFragDataLocation, program, "color"); break;
    case 4: ASK(GetFragDataIndex, program, "color"); break;
    case 5: CALL(GetUniformIndices, program, 1, &name, (GLuint *)out.values); break;
    case 6: CALL(GetActiveUniform, program, index, ROOM, &out.length, &out.size, &out.type, out.text); break;
    case 7: CALL(GetActiveAttrib, program, input, ROOM, &out.length, &out.size, &out.type, out.text); break;
    case 8: CALL(GetTransformFeedbackVarying, program, index, ROOM, &out.length, &out.size, &out.type, out.text); break;
    case 9: CALL(GetActiveUniformName, program, index, ROOM, &out.length, out.text); break;
    case 10: CALL(GetActiveUniformBlockName, program, index, ROOM, &out.length, out.text); break;
    case 11: CALL(GetActiveUniformsiv, program, 1, &index, of_uniform, out.values); break;
    case 12: CALL(GetActiveUniformBlockiv, program, index, of_block, out.values); break;
    default: CALL(GetActiveAtomicCounterBufferiv, program, index, of_counters, out.values);
    }
}

static void query(GLuint program) {
    on_mesa = !through_driver || !glspvOwns(ours, program);
    switch (below(3)) {
    case 0: query_object(program); break;
    case 1: query_resource(program); break;
    default: query_the_older_way(program);
    }
}
