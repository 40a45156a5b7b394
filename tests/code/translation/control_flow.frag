layout(location = 0) flat in int mode;
layout(location = 0) out float level;
void main() {
    do {
        switch (mode) {
        case -1: level = 1;
        default: continue;
        case 2: discard;
        case 3: break;
        }
        if (level > 0) break;
    } while (level < 2);
}
