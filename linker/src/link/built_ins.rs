//! The built-ins of a stage's interface: their rules, and what they count for.

use super::Linker;
use super::locations::LocationTable;
use super::parts::{Part, Port};
use super::port_rules::refuse;
use crate::diagnostic::Code;
use crate::ir::validate::built_ins::{exists, has_right_type};
use crate::ir::{BuiltIn, Mode};

impl Linker<'_> {
    /// Checks a built-in and counts it into `table`. Says whether it is sound.
    pub(super) fn check_built_in(
        &mut self,
        port: &Port<'_>,
        part: &Part<'_>,
        built_in: BuiltIn,
        table: &mut LocationTable,
    ) -> bool {
        let global = &port.global;
        table.sums.built_in_blocks += u32::from(
            part.member.is_some_and(|(index, _)| index == 0)
                && part.element == 0
                && !port.is_passed_on(),
        );
        let is_placed = part.placement.location.is_some() || part.placement.component.is_some();
        let (complaint, rule) = if is_placed || global.data.placement.location.is_some() {
            (
                "has a `Location` or `Component`".to_owned(),
                "built-ins have neither (OpenGL 4.6, 7.4.2)",
            )
        } else if part.member.is_some() && table.sums.built_in_blocks > 1 {
            (
                "is a second block of built-ins".to_owned(),
                "an interface has at most one (OpenGL 4.6, 7.4.2)",
            )
        } else if !port.reaches(part) {
            return true;
        } else if !exists(built_in, global.stage, port.is_output) {
            (
                format!("is the built-in `{built_in:?}`"),
                "this stage has no such input or output (GLSL 4.60, 7.1)",
            )
        } else if !has_right_type(built_in, global.types(), part.ty) {
            (
                format!(
                    "gives the built-in `{built_in:?}` the type `{}`",
                    global.declarations.glsl(part.ty, "")
                ),
                "a built-in has the type of its GLSL variable (GLSL 4.60, 7.1)",
            )
        } else {
            let components = u64::from(global.types().facts(part.ty).packed_size / 4);
            match built_in {
                BuiltIn::ClipDistance => table.sums.distances[0] += components,
                BuiltIn::CullDistance => table.sums.distances[1] += components,
                BuiltIn::Position if !port.is_patch => table.sums.position_components += components,
                BuiltIn::ViewportMaskNV | BuiltIn::ViewportIndex | BuiltIn::Layer => {
                    table.sums.has_viewport_outputs |= port.is_output;
                }
                _ => {}
            }
            if !port.is_patch && global.data.mode != Mode::SystemValue {
                table.sums.components[0] += components;
                table.sums.built_in_components += components;
            }
            return true;
        };
        refuse(&mut self.errors, port, Code::BuiltIn, &complaint, rule)
    }
}
