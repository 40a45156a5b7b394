//! Every known way in which a driver's answer differs from glspv's, and on which drivers.
//!
//! `docs/drivers.md` has a row for each. `query::excuses` recognizes them.

use crate::verdict::Judgement::{self, Allowed, DriverFault, Failure, Unwitnessed};
use crate::verdict::{Verdict, Witness};

/// A release series of Mesa, as its version starts. Only its llvmpipe driver was measured.
type Release = &'static str;

const MESA_22: Release = "22.3";
const MESA_26: Release = "26.2";

/// What a known difference means.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ruling {
    judgement: Judgement,
    reason: &'static str,
    /// Where a fault was seen. `None` for what the specification lets any driver do.
    seen_on: Option<&'static [Release]>,
}

const fn freedom(reason: &'static str) -> Ruling {
    Ruling { judgement: Allowed, reason, seen_on: None }
}

const fn fault(seen_on: &'static [Release], reason: &'static str) -> Ruling {
    Ruling { judgement: DriverFault, reason, seen_on: Some(seen_on) }
}

const BOTH: &[Release] = &[MESA_22, MESA_26];

pub(crate) const DEAD: Ruling = freedom("a driver may leave out what its optimizer finds dead");
pub(crate) const MOVED: Ruling = freedom("a driver may move a uniform's use to another stage");
pub(crate) const UNUSED_BLOCK: Ruling = freedom("GLSL keeps unused blocks active");
pub(crate) const FREE_LOCATION: Ruling =
    freedom("a driver places and merges uniforms without a location as it likes");
pub(crate) const SHORTENED: Ruling = freedom("GLSL may shorten an array to its last used element");
pub(crate) const BOOL: Ruling = freedom("SPIR-V declares a bool member as a uint");
pub(crate) const SUBSCRIPT: Ruling = freedom("a captured array is named with or without `[0]`");
pub(crate) const WITHHELD: Ruling = freedom("").unconfirmed();

pub(crate) const TWO_VIEWS: Ruling = fault(BOTH, "two views of one binding are valid");
pub(crate) const MISPLACED_MEMBERS: Ruling = fault(BOTH, "memory agrees with glspv");
pub(crate) const RUNTIME_ELEMENT: Ruling =
    fault(BOTH, "the driver counts a runtime array's element without its padding");
pub(crate) const LEVELS_AS_VECTOR: Ruling =
    fault(&[MESA_26], "the driver lists the tessellation levels as a vector");
pub(crate) const BUILT_IN_LOCATION: Ruling =
    fault(&[MESA_22], "the driver gives built-ins a location or an index");
pub(crate) const BUILT_IN_SIZE: Ruling =
    fault(BOTH, "the driver gives a per-vertex built-in the number of vertices as its size");
pub(crate) const COMPONENT_AND_PATCH: Ruling =
    fault(BOTH, "the driver ignores `Component` and `Patch`");
pub(crate) const AGGREGATE: Ruling =
    fault(BOTH, "the driver does not list an aggregate member by member");
pub(crate) const UNPLACED_BLOCK: Ruling =
    fault(&[MESA_26], "the driver lists an interface block or its members without a location");
pub(crate) const WIDE_INPUT: Ruling =
    fault(&[MESA_22], "the driver moves the inputs after a dvec3 or dvec4");
pub(crate) const SHADOW: Ruling = fault(BOTH, "the driver gives a shadow sampler the plain type");
pub(crate) const HALF: Ruling =
    fault(&[MESA_22], "the driver gives a 16-bit float the 32-bit type");
pub(crate) const SHARED_COUNTER: Ruling =
    fault(BOTH, "the driver lists a counter once for each stage");
pub(crate) const NESTED_COUNTERS: Ruling =
    fault(BOTH, "the driver misplaces the inner arrays of counters");
pub(crate) const CAPTURE_INDEX: Ruling =
    fault(BOTH, "the driver gives captured varyings the index of the next buffer");
pub(crate) const CAPTURE_LIST: Ruling =
    fault(BOTH, "the driver's list follows from its faults in the varyings");
pub(crate) const MATRIX_ARRAY: Ruling =
    fault(BOTH, "the driver lists a captured array of matrices again for each element");
pub(crate) const UNPADDED: Ruling =
    fault(BOTH, "the driver does not pad a captured struct that holds a double");
pub(crate) const UNUSED_INITIALIZER: Ruling =
    fault(BOTH, "the driver ignores the initializer of a stage that does not use the uniform");
pub(crate) const COUNTER_OPERATIONS: Ruling =
    fault(BOTH, "the driver crashes on SPIR-V's operations on counters beyond adding or taking 1");
pub(crate) const TESSELLATION_DEFAULTS: Ruling =
    fault(BOTH, "the driver has the wrong tessellation defaults");

impl Ruling {
    /// The same ruling where neither memory nor the module speaks for glspv's answer.
    pub const fn unconfirmed(self) -> Ruling {
        Ruling { judgement: Unwitnessed, ..self }
    }

    /// Whether it holds on the driver with these renderer and version strings.
    pub fn applies_to(self, driver: &str) -> bool {
        let is_it = |release| {
            driver.starts_with("llvmpipe ") && driver.contains(&format!(" Mesa {release}."))
        };
        self.seen_on.is_none_or(|releases| releases.iter().any(is_it))
    }
}

impl Verdict {
    /// Records a difference. It is a failure unless it has a `ruling` that applies to the driver.
    pub(crate) fn add_difference(
        &mut self,
        witness: Witness,
        subject: impl ToString,
        detail: impl std::fmt::Display,
        ruling: Option<Ruling>,
    ) {
        match ruling {
            None => self.add(Failure, witness, subject, detail, ""),
            Some(ruling) if ruling.applies_to(&self.driver) => {
                self.add(ruling.judgement, witness, subject, detail, ruling.reason)
            }
            Some(Ruling { reason, seen_on, .. }) => {
                let releases = seen_on.unwrap_or_default().join(" and ");
                let detail =
                    format!("{detail} (excused only on llvmpipe of Mesa {releases}: {reason})");
                self.add(Failure, witness, subject, detail, "")
            }
        }
    }
}
