#define FLOAT4 vec4
#define UINT4 uvec4
#define AS_FLOATS uintBitsToFloat
#define BUFFERS \
    layout(std140, binding = 0) readonly buffer Cases { Case cases[]; }; \
    layout(std140, binding = 1) readonly buffer Pushes { SwardPush pushes[]; }; \
    layout(std140, binding = 2) buffer Results { vec4 results[]; };
#define ENTRY \
    layout(local_size_x = 1) in; \
    void main() { probe(gl_GlobalInvocationID.x); }
