// As a list of layers: all.
#define SWARD_ALL_LAYERS NULL
// As a list of layers: those with collision, which are all that a server needs.
#define SWARD_COLLIDING_LAYERS "\tcolliding"

// An enum of 32 bits, whatever the compiler.
#ifdef __cplusplus
#define SWARD_ENUM(name) enum name : uint32_t
#else
#define SWARD_ENUM(name) typedef uint32_t name; enum name
#endif
