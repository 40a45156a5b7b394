//! The tables of types, constants and variables, which hold only what is asked for.

use super::*;
use crate::GLuint;
use glspv::ir::*;
use std::collections::HashMap;
use std::ffi::{CString, c_char};

pub(super) fn or_none(number: Option<impl Into<GLuint>>) -> GLuint {
    number.map_or(GLSPV_NONE, Into::into)
}

pub(super) fn built_in_number(built_in: Option<BuiltIn>) -> GLuint {
    or_none(built_in.map(|built_in| built_in as GLuint))
}

/// Appends `rows` to `table`, and gives the index of the first.
pub(super) fn append<T>(table: &mut Vec<T>, rows: impl IntoIterator<Item = T>) -> GLuint {
    let first = table.len();
    table.extend(rows);
    first as GLuint
}

/// All that the tables of one stage point to. The bytes of a `Vec` or a `CString` stay where they
/// are when it moves.
#[derive(Default)]
pub(super) struct Storage {
    pub blocks: Vec<GlspvBlock>,
    pub edges: Vec<GlspvEdge>,
    pub instructions: Vec<GlspvInstruction>,
    pub operands: Vec<GlspvOperand>,
    pub constants: Vec<GlspvConstant>,
    pub types: Vec<GlspvType>,
    pub members: Vec<GlspvDeclaration>,
    pub variables: Vec<GlspvDeclaration>,
    pub varyings: [Vec<GlspvVaryingSlot>; 2],
    pub captures: Vec<GlspvCapture>,
    pub modes: Vec<GlspvExecutionMode>,
    strings: Vec<CString>,
}

impl Storage {
    pub fn string(&mut self, text: &str) -> *const c_char {
        self.strings.push(CString::new(text).unwrap_or_default());
        self.strings[self.strings.len() - 1].as_ptr()
    }
}

/// Fills a [`Storage`], and remembers the row of each handle.
pub(super) struct Flattener<'a> {
    pub declarations: &'a Declarations,
    pub storage: Storage,
    pub variables: Arena<Variable, GLuint>,
    names: HashMap<Name, *const c_char>,
    types: HashMap<Type, GLuint>,
    constants: Arena<Constant, GLuint>,
}

impl<'a> Flattener<'a> {
    /// Starts with the variables that `stage` uses.
    pub fn new(stage: &'a Executable) -> Result<Self, String> {
        let declarations = &stage.declarations;
        let mut flat = Flattener {
            declarations,
            storage: Storage::default(),
            variables: Arena::filled(GLSPV_NONE, declarations.variables.len()),
            names: HashMap::new(),
            types: HashMap::new(),
            constants: Arena::filled(GLSPV_NONE, declarations.constants.len()),
        };
        for usage in &stage.entry.uses {
            flat.variables[usage.variable] =
                flat.variable(&declarations.variables[usage.variable])?;
        }
        Ok(flat)
    }

    fn name(&mut self, name: Name) -> *const c_char {
        let text = &self.declarations.names[name];
        *self.names.entry(name).or_insert_with(|| self.storage.string(text))
    }

    pub fn variable(&mut self, data: &VariableData) -> Result<GLuint, String> {
        let row = GlspvDeclaration {
            mode: data.mode as GLuint,
            binding: or_none(data.binding),
            initializer: or_none(data.initializer.map(|value| self.constant(value)).transpose()?),
            ..self.declaration(data.name, data.ty, data.qualifiers, &data.placement, data.offset)?
        };
        Ok(append(&mut self.storage.variables, [row]))
    }

    fn declaration(
        &mut self,
        name: Name,
        ty: Type,
        qualifiers: Qualifiers,
        placement: &Placement,
        offset: Option<u32>,
    ) -> Result<GlspvDeclaration, String> {
        Ok(GlspvDeclaration {
            name: self.name(name),
            valueType: self.ty(ty)?,
            mode: GLSPV_NONE,
            qualifiers: qualifiers.bits(),
            builtIn: built_in_number(placement.built_in),
            location: or_none(placement.location),
            component: or_none(placement.component),
            index: or_none(placement.index),
            stream: or_none(placement.stream),
            binding: GLSPV_NONE,
            offset: or_none(offset),
            size: GLSPV_NONE,
            initializer: GLSPV_NONE,
        })
    }

    pub fn ty(&mut self, ty: Type) -> Result<GLuint, String> {
        if let Some(&row) = self.types.get(&ty) {
            return Ok(row);
        }
        let (types, flag) = (&self.declarations.types, |bit, is_set| bit * GLuint::from(is_set));
        let mut row = GlspvType {
            kind: GLSPV_TYPE_VOID,
            flags: 0,
            scalar: 0,
            rows: 0,
            columns: 0,
            element: 0,
            length: 0,
            stride: 0,
            firstMember: 0,
            mode: 0,
            dim: 0,
            format: 0,
            name: c"".as_ptr(),
        };
        row.kind = match types.kind(ty) {
            Kind::Void => GLSPV_TYPE_VOID,
            Kind::Sampler => GLSPV_TYPE_SAMPLER,
            Kind::Numeric(Shape { scalar, rows, columns }, layout) => {
                (row.scalar, row.rows, row.columns) =
                    (scalar as GLuint, rows.into(), columns.into());
                (row.stride, row.flags) =
                    (layout.stride, flag(GLSPV_IS_ROW_MAJOR, layout.row_major));
                GLSPV_TYPE_NUMERIC
            }
            Kind::Array(array) => {
                (row.element, row.length, row.stride) =
                    (self.ty(array.element)?, array.length, array.stride);
                GLSPV_TYPE_ARRAY
            }
            Kind::Struct(structure) => {
                let members = types.members(structure).iter().map(|it| {
                    self.declaration(it.name, it.ty, it.qualifiers, types.placement(it), it.offset)
                });
                let members: Vec<_> = members.collect::<Result<_, _>>()?;
                (row.length, row.flags) =
                    (members.len() as GLuint, flag(GLSPV_IS_BLOCK, structure.is_block));
                (row.firstMember, row.name) =
                    (append(&mut self.storage.members, members), self.name(structure.name));
                GLSPV_TYPE_STRUCT
            }
            Kind::Pointer(mode, pointee) => {
                (row.mode, row.element) = (mode as GLuint, self.ty(pointee)?);
                GLSPV_TYPE_POINTER
            }
            kind @ (Kind::Image(image) | Kind::SampledImage(image)) => {
                (row.scalar, row.dim, row.format) =
                    (image.texel as GLuint, image.dim as GLuint, image.format as GLuint);
                row.flags = flag(GLSPV_IS_ARRAYED, image.arrayed)
                    | flag(GLSPV_IS_MULTISAMPLED, image.multisampled)
                    | flag(GLSPV_IS_SHADOW, image.shadow);
                match kind {
                    Kind::SampledImage(_) => GLSPV_TYPE_SAMPLED_TEXTURE,
                    _ if image.storage => GLSPV_TYPE_IMAGE,
                    _ => GLSPV_TYPE_TEXTURE,
                }
            }
            kind => return Err(format!("the tables have no row for the type {kind:?}")),
        };
        let index = append(&mut self.storage.types, [row]);
        self.types.insert(ty, index);
        Ok(index)
    }

    pub fn constant(&mut self, constant: Constant) -> Result<GLuint, String> {
        if self.constants[constant] != GLSPV_NONE {
            return Ok(self.constants[constant]);
        }
        let constants = &self.declarations.constants;
        let (kind, bits, parts) = match constants.literal(constant) {
            Literal::Scalar(bits) => (GLSPV_CONSTANT_SCALAR, bits, &[][..]),
            Literal::Composite(parts) => (GLSPV_CONSTANT_COMPOSITE, 0, parts),
            Literal::Null => (GLSPV_CONSTANT_NULL, 0, &[][..]),
            Literal::Undefined => (GLSPV_CONSTANT_UNDEFINED, 0, &[][..]),
        };
        let parts: Vec<_> =
            parts.iter().map(|&part| self.constant_operand(part)).collect::<Result<_, _>>()?;
        let row = GlspvConstant {
            bits,
            kind,
            valueType: self.ty(constants.ty(constant))?,
            operandCount: parts.len() as GLuint,
            firstOperand: append(&mut self.storage.operands, parts),
        };
        self.constants[constant] = append(&mut self.storage.constants, [row]);
        Ok(self.constants[constant])
    }

    pub fn constant_operand(&mut self, constant: Constant) -> Result<GlspvOperand, String> {
        Ok(GlspvOperand { isConstant: 1, index: self.constant(constant)?, block: GLSPV_NONE })
    }
}
