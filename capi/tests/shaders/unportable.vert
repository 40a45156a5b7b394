layout(location = 20) in vec4 place;

void main() {
    gl_Position = place;
}
