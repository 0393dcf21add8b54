//! What the wind costs the CPU, and the vertex shader.

pub(crate) mod advancing;
pub(crate) mod instructions;
mod plain;
