//! Transform feedback: the captured outputs and their buffers (OpenGL 4.6, 11.1.2.1 and C.4).

use super::limits::User;
use super::parts::Port;
use super::{Global, Linker};
use crate::diagnostic::Code;
use crate::ir::layout::{self, Leaf, Path, Place};
use crate::ir::{Contains, Kind, Shape, Type, Types};
use crate::query::{CaptureBuffer, CapturedVarying, GlType, ProgramInterface, ResourceName};
use crate::target::Limit;
use std::collections::BTreeMap;

const NOUN: &str = "captured output";

struct Capture<'a> {
    global: Global<'a>,
    /// Its index in the slot map.
    slot: usize,
    name: ResourceName,
    shape: Shape,
    array_size: u32,
    buffer: u32,
    stream: u8,
    offset: u64,
}

impl Capture<'_> {
    fn end(&self) -> u64 {
        self.offset + u64::from(self.shape.bytes()) * u64::from(self.array_size)
    }
}

/// Gives consecutive offsets to the leaves of an output (GLSL 4.60, 4.4.2.1).
struct Packer<'a> {
    types: &'a Types,
    next: u64,
    /// Whether `next` is a declared offset, which is checked and never moved.
    is_explicit: bool,
}

impl Packer<'_> {
    fn align(&mut self, bytes: u32) {
        if !self.is_explicit {
            self.next = self.next.next_multiple_of(bytes.into());
        }
    }

    /// An aggregate with a 64-bit component starts and ends at a multiple of 8.
    fn pad_around(&mut self, ty: Type) {
        if self.types.facts(ty).contains.contains(Contains::BITS_64) {
            self.align(8);
        }
    }

    fn pack(&mut self, ty: Type, path: &Path<'_>, visit: &mut impl FnMut(Leaf<'_>, Shape, u64)) {
        let types = self.types;
        if types.without_arrays(ty).0.shape().is_some() {
            return layout::walk(types, Place::root(ty), path, &mut |leaf| {
                let Kind::Numeric(shape, _) = leaf.kind else { return };
                self.align(shape.scalar.bytes());
                visit(leaf, shape, self.next);
                self.next += u64::from(shape.bytes()) * u64::from(leaf.array_size());
                self.is_explicit = false;
            });
        }
        self.pad_around(ty);
        match types.as_array(ty) {
            Some(array) => {
                (0..array.length).for_each(|at| self.pack(array.element, &path.index(at), visit))
            }
            None => (types.members_of(ty).iter())
                .for_each(|member| self.pack(member.ty, &path.field(member.name), visit)),
        }
        self.pad_around(ty);
    }
}

/// Each buffer's stride, and the output that first declared it.
type Strides<'a> = BTreeMap<u32, (u32, Global<'a>)>;

impl<'a> Linker<'a> {
    /// Checks and lists what is captured of `outputs`, those of the last stage before the rasterizer.
    #[cold]
    pub(super) fn link_capture(&mut self, outputs: &[Port<'a>]) {
        let (mut captures, mut strides) = (Vec::new(), Strides::new());
        for port in outputs.iter().filter(|port| !port.is_passed_on()) {
            self.find_captures(port, &mut captures, &mut strides);
        }
        captures.sort_by_key(|capture| (capture.buffer, capture.offset));
        for buffer in captures.chunk_by(|a, b| a.buffer == b.buffer) {
            self.list_capture_buffer(buffer, strides.get(&buffer[0].buffer).map(|stride| stride.0));
        }
    }

    fn find_captures(
        &mut self,
        port: &Port<'a>,
        captures: &mut Vec<Capture<'a>>,
        strides: &mut Strides<'a>,
    ) {
        let global = port.global;
        let whole = global.data.offset.map(u64::from);
        let (mut next, mut has_other_stride) = (whole, false);
        port.parts(&port.root(), &mut |part| {
            // An offset alone captures nothing (OpenGL 4.6, 11.1.2.1).
            let Some(first_buffer) = part.xfb_buffer().map(u32::from) else { return };
            // Each element of an array of blocks has a buffer of its own (GLSL 4.60, 4.4.2.1).
            let buffer = first_buffer + if port.is_block { part.element } else { 0 };
            if let Some(stride) = part.xfb_stride() {
                let (first, owner) = *strides.entry(buffer).or_insert((stride, global));
                if first != stride && !std::mem::replace(&mut has_other_stride, true) {
                    let complaint = format!(
                        "gives buffer {buffer} the stride {stride}, but {} gives it {first}",
                        owner.label()
                    );
                    let rule = "all `XfbStride` values of a buffer are equal (OpenGL 4.6, C.4)";
                    self.errors
                        .push(global.clash(owner, Code::XfbLayout, "output", complaint).rule(rule));
                }
            }
            match part.member {
                Some((index, own)) if port.is_block || whole.is_none() => {
                    let following = if index == 0 { whole } else { whole.and(next) };
                    next = own.map(u64::from).or(following);
                }
                _ => {}
            }
            let is_explicit = part.member.is_none_or(|(index, own)| match whole {
                Some(_) if !port.is_block => index == 0 && part.element == 0,
                _ => index == 0 || own.is_some(),
            });
            let Some(start) = next else { return };
            let mut packer = Packer { types: global.types(), next: start, is_explicit };
            if part.member.is_some_and(|(index, _)| index == 0) {
                packer.pad_around(port.ty);
            }
            let key = (part.element, part.member.map(|(index, _)| index as u32));
            let slots = &self.program.slot_map.slots[port.slots()];
            let mut slot = port.slots().start
                + slots.partition_point(|slot| (slot.element, slot.member) < key);
            packer.pack(part.ty, part.path, &mut |leaf, shape, offset| {
                captures.push(Capture {
                    global,
                    slot,
                    name: self.name(
                        ProgramInterface::TransformFeedbackVarying,
                        leaf.path,
                        &global.declarations.names,
                    ),
                    shape,
                    array_size: leaf.array_size(),
                    buffer,
                    stream: part.stream(),
                    offset,
                });
                slot += 1;
            });
            next = Some(packer.next);
        });
    }

    /// Checks and lists one buffer's captures, which are sorted by offset.
    fn list_capture_buffer(&mut self, captures: &[Capture<'_>], stride: Option<u32>) {
        let (first, binding) = (&captures[0], captures[0].buffer);
        let user = User::variable(&first.global);
        self.fits(
            user,
            u64::from(binding) + 1,
            "transform feedback buffers",
            Limit::TransformFeedbackBuffers,
        );
        let Some(stride) = stride else {
            let complaint = format!("goes to buffer {binding}, which has no `XfbStride`");
            let rule = "some output of each capturing buffer declares its stride (OpenGL 4.6, C.4)";
            return self
                .errors
                .push(first.global.error(Code::MissingDecoration, NOUN, complaint).rule(rule));
        };
        let what = "components in one transform feedback stride";
        self.fits(user, (stride / 4).into(), what, Limit::TransformFeedbackInterleavedComponents);
        let start = self.program.captured_varyings.len() as u32;
        let mut furthest = first;
        for (index, capture) in captures.iter().enumerate() {
            if index > 0 && capture.offset < furthest.end() {
                self.errors.report(|| {
                    let complaint = format!(
                        "at offset {} of buffer {binding} overlaps {}",
                        capture.offset,
                        furthest.global.label()
                    );
                    let rule = "captured outputs do not overlap (OpenGL 4.6, C.4)";
                    capture
                        .global
                        .clash(furthest.global, Code::XfbOverlap, NOUN, complaint)
                        .rule(rule)
                });
            }
            furthest = if capture.end() > furthest.end() { capture } else { furthest };
            self.check_capture(capture, stride, first.stream);
            let listed = self.program.captured_varyings.len() as u32;
            self.program.slot_map.slots[capture.slot].capture = Some(listed);
            self.program.captured_varyings.push(CapturedVarying {
                name: capture.name,
                ty: GlType::Numeric(capture.shape),
                array_size: capture.array_size,
                offset: capture.offset as u32,
                buffer_index: self.program.capture_buffers.len() as u32,
            });
        }
        let variables = start..self.program.captured_varyings.len() as u32;
        self.program.index.note_variables(ProgramInterface::TransformFeedbackBuffer, &variables);
        self.program.capture_buffers.push(CaptureBuffer {
            binding,
            stride,
            stream: first.stream.into(),
            variables,
        });
    }

    fn check_capture(&mut self, capture: &Capture<'_>, stride: u32, stream: u8) {
        let (size, buffer) = (capture.shape.scalar.bytes(), capture.buffer);
        let aligned = "offsets and strides are multiples of the component size (OpenGL 4.6, C.4)";
        let (complaint, rule) = if !capture.offset.is_multiple_of(size.into()) {
            (format!("has offset {}, which is not a multiple of {size}", capture.offset), aligned)
        } else if !stride.is_multiple_of(size) {
            (
                format!(
                    "goes to buffer {buffer}, whose stride {stride} is not a multiple of {size}"
                ),
                aligned,
            )
        } else if capture.end() > stride.into() {
            let rule = "a captured output ends within the stride (OpenGL 4.6, C.4)";
            (
                format!(
                    "ends at byte {}, past buffer {buffer}'s stride of {stride}",
                    capture.end()
                ),
                rule,
            )
        } else if capture.stream != stream {
            let rule = "a buffer captures one stream (OpenGL 4.6, 11.1.2.1)";
            (
                format!(
                    "is in stream {}, but buffer {buffer} captures stream {stream}",
                    capture.stream
                ),
                rule,
            )
        } else {
            return;
        };
        self.errors.report(|| capture.global.error(Code::XfbLayout, NOUN, complaint).rule(rule));
    }
}
