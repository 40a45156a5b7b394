struct Light { vec2 at; float gain; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 3) uniform vec2 bias = vec2(0.5, 2);
layout(std140, binding = 1) uniform View { float zoom; };
layout(std430, binding = 2) buffer Seen { float depth; };
const Light lights[2] = Light[](Light(vec2(1, 2), 3), Light(vec2(4, 5), 6));
float kept;
void main() {
    kept = lights[gl_SampleID].gain;
    depth = zoom;
    color = vec4(uv, bias) * kept;
}
