//! A real GL context, and the checks against it.

pub mod tools;
