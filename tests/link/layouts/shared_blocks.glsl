[vertex]
BIND(0) uniform Frame { mat4 view; };
BIND(4) uniform Tile { vec2 corner; } tiles[2][2];
BIND(0) buffer Floats { float floats[]; };
BIND(0) buffer Pairs { uvec2 pairs[]; };
void main() { READ(view); READ(tiles[1][0].corner); floats[0] = float(pairs[1].x); }
[fragment]
BIND(0) uniform Camera { mat4 eye; };
BIND(1) uniform Unused { float nothing; };
BIND(6) uniform Tile { vec2 corner; } tile;
BIND(0) buffer Pairs { uvec2 pairs[]; };
void main() { READ(eye); READ(tile.corner); READ(pairs[0]); }
