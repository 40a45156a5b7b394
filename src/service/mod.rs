//! GL's shader and program objects.
