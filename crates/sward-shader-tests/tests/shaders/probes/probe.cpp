#include <cstdio>

#define FLOAT4 float4
#define UINT4 uint4
#define AS_FLOATS as_type<float4>
#define BUFFERS \
    static Case cases[1 << 14]; \
    static SwardPush pushes[1 << 14]; \
    static float4 results[3 << 14];
#define ENTRY \
    int main() { \
        (void)sward_tint, (void)sward_surface_share; /* They have a probe of their own. */ \
        size_t count = fread(cases, sizeof(Case), 1 << 14, fopen("cases", "rb")); \
        fread(pushes, sizeof(SwardPush), 1 << 14, fopen("pushes", "rb")); \
        for (uint index = 0; index < count; index++) probe(index); \
        fwrite(results, sizeof(float4), 3 * count, fopen("results", "wb")); \
    }
