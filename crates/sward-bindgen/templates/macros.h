// Pass this as a list of layers to select all of them.
#define SWARD_ALL_LAYERS NULL
// Pass this as a list of layers to select those with collision, which are all that a server needs.
#define SWARD_COLLIDING_LAYERS "\tcolliding"

// Declares an enum that is 32 bits wide with every compiler.
#ifdef __cplusplus
#define SWARD_ENUM(name) enum name : uint32_t
#else
#define SWARD_ENUM(name) typedef uint32_t name; enum name
#endif
