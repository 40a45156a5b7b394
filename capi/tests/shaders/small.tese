layout(quads, fractional_odd_spacing, cw, point_mode) in;
out gl_PerVertex { vec4 gl_Position; };
void main() { gl_Position = vec4(1.0); }
