//! How objects refer to one another.

slotmap::new_key_type! {
    /// A shader or a program. The default, like a handle whose object is deleted, names nothing.
    pub struct Handle;
}
