//! The C interface of glspv.
