// glslang: -G --target-env spirv1.4
// The matrix is copied from columns to rows, so its middle words change places.
// writes: 0 4 1 5 4
layout(local_size_x = 1) in;
struct Part { mat2 turn; };
layout(std140, column_major, binding = 0) uniform Columns { Part columns; };
layout(std430, row_major, binding = 0) buffer Rows { Part rows; };
void main() { rows = columns; }
