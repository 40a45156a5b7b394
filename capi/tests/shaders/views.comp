// Two views of one binding.
layout(local_size_x = 1) in;
layout(binding = 2, std430) buffer Floats { float value; };
layout(binding = 2, std430) buffer Words { uint words[2]; };
void main() { words[1] = uint(value); }
