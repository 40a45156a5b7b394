!separable
[geometry]
layout(triangles, invocations = 2) in; layout(points, max_vertices = 5) out;
struct Spark { float heat; dvec2 place; };
layout(location = 0, xfb_buffer = 1, xfb_offset = 8, xfb_stride = 48) out Spark spark;
layout(location = 2, xfb_buffer = 3, stream = 2) out Trail {
    float skipped; layout(xfb_offset = 4) vec2 ends[2];
} trail;
void main() { spark.heat = 0.0; trail.skipped = 0.0; }
