//! The command's own limits, beside those of the library.

use glspv::ceiling::Ceiling;

/// The files of one program. One with more shaders than there are stages never links.
pub const PROGRAM_FILES: Ceiling = Ceiling { most: 64, what: "files of one program" };

/// What `glspv ir` reads and translates again for each entry point after a module's first.
pub const REPEATED_BYTES: Ceiling =
    Ceiling { most: 64 << 20, what: "bytes of modules and code, repeated for each entry point" };

/// The resources in JSON or RON, where each block of an array lists the indices of all its members.
pub const REPORTED_INDICES: Ceiling =
    Ceiling { most: 1 << 22, what: "indices of block members in a report" };

/// The rows of members in a text report. Past them, a block is given without its members.
pub const MEMBER_ROWS: usize = 1 << 17;

/// The programs that a manifest's globs and matrices stand for.
pub const MANIFEST_PROGRAMS: Ceiling = Ceiling { most: 1 << 20, what: "programs of a manifest" };

/// What globs and matrices repeat of a manifest, for all its programs together.
pub const MANIFEST_BYTES: Ceiling =
    Ceiling { most: 128 << 20, what: "bytes of paths and options that a manifest expands to" };

/// A report that `glspv diff` reads.
pub const REPORT_BYTES: Ceiling = Ceiling { most: 256 << 20, what: "bytes of a report" };
