#define FLOAT4 float4
#define UINT4 uint4
#define AS_FLOATS asfloat
#define BUFFERS \
    [[vk::binding(0)]] StructuredBuffer<Case> cases; \
    [[vk::binding(1)]] StructuredBuffer<SwardPush> pushes; \
    [[vk::binding(2)]] RWStructuredBuffer<float4> results;
#define ENTRY \
    [numthreads(1, 1, 1)] \
    void main(uint3 id : SV_DispatchThreadID) { probe(id.x); }
