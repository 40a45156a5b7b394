// Mesa keeps pipeline objects, since they can hold GLSL programs too. glspv validates those whose
// programs are all its own.
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Verdict {
    Verdict *next;
    GLuint pipeline;
    GLboolean is_valid;
    GlspvBuffer *log;
};

// The link of the list that points to the pipeline's verdict, or to null.
static Verdict **find_verdict(GLuint pipeline) {
    Verdict **link = &current->verdicts;
    while (*link && (*link)->pipeline != pipeline)
        link = &(*link)->next;
    return link;
}

void remove_verdict(Verdict **link) {
    Verdict *verdict = *link;
    if (!verdict)
        return;
    *link = verdict->next;
    glspvDestroyBuffer(verdict->log);
    free(verdict);
}

// Whether glspv has linked the program of each stage that has one.
static bool find_programs(GLuint pipeline, const GlspvLinked *linked[STAGE_COUNT]) {
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        GLint program = 0, is_linked = GL_FALSE;
        MESA(glGetProgramPipelineiv)(pipeline, STAGES[stage], &program);
        if (owner(program))
            glspvGetProgramiv(current->glspv, program, GL_LINK_STATUS, &is_linked);
        if (is_linked)
            linked[stage] = glspvGetLinked(current->glspv, program);
        else if (program)
            return false;
    }
    return true;
}

WRAP(void, glValidateProgramPipeline, GLuint pipeline) {
    if (current)
        collect_errors();
    MESA(glValidateProgramPipeline)(pipeline);
    if (!current || !mesa_succeeded())
        return;
    remove_verdict(find_verdict(pipeline));
    const GlspvLinked *linked[STAGE_COUNT] = {0};
    if (find_programs(pipeline, linked)) {
        Verdict *verdict = resize(NULL, 1, sizeof *verdict);
        *verdict = (Verdict){.next = current->verdicts, .pipeline = pipeline};
        verdict->is_valid = glspvValidateStages(linked, &verdict->log);
        current->verdicts = verdict;
    }
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        glspvDestroyLinked((GlspvLinked *)linked[stage]);
}

WRAP(void, glDeleteProgramPipelines, GLsizei count, const GLuint *pipelines) {
    for (GLsizei at = 0; current && at < count; at++)
        remove_verdict(find_verdict(pipelines[at]));
    MESA(glDeleteProgramPipelines)(count, pipelines);
}

WRAP(void, glGetProgramPipelineiv, GLuint pipeline, GLenum pname, GLint *value) {
    const Verdict *verdict = current ? *find_verdict(pipeline) : NULL;
    if (verdict && pname == GL_VALIDATE_STATUS)
        *value = verdict->is_valid;
    else if (verdict && pname == GL_INFO_LOG_LENGTH)
        *value = glspvGetBufferSize(verdict->log) + (glspvGetBufferSize(verdict->log) > 0);
    else
        MESA(glGetProgramPipelineiv)(pipeline, pname, value);
}

WRAP(void, glGetProgramPipelineInfoLog, GLuint pipeline, GLsizei size, GLsizei *length, GLchar *log) {
    const Verdict *verdict = current ? *find_verdict(pipeline) : NULL;
    if (!verdict || !verdict->log || size <= 0 || !log)
        return MESA(glGetProgramPipelineInfoLog)(pipeline, size, length, log);
    snprintf(log, size, "%s", (const char *)glspvGetBufferData(verdict->log));
    if (length)
        *length = strlen(log);
}
