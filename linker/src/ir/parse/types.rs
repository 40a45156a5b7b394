//! Types, and the definitions of structs.

use super::variables::Decorations;
use super::{Parser, Size, vocabulary, without_number};
use crate::diagnostic::Fault;
use crate::ir::assembling::{DeclaringConstants, DeclaringTypes};
use crate::ir::validate::handles::IR_TYPE_NESTING;
use crate::ir::*;

impl<'a> Parser<'a> {
    pub(super) fn types(&mut self) -> &mut Types {
        &mut self.executable.declarations.types
    }

    pub(super) fn ty(&mut self) -> Result<Type, Fault> {
        self.nested_type(0)
    }

    /// Refuses text that nests deeper than any type can, before it exhausts the stack.
    pub(super) fn check_nesting(&self, depth: u8) -> Result<(), Fault> {
        // A pointer to the deepest type, and the components of a matrix in it, lie deeper still.
        let counted = depth.saturating_sub(2);
        IR_TYPE_NESTING.check(counted.into()).map_err(|fault| fault.at(self.lexer.next.offset))
    }

    /// Refuses an array or struct that is too deep, at the byte where it starts.
    fn check_depth(&mut self, ty: Type, start: u32) -> Result<Type, Fault> {
        let depth = self.types().facts(ty).depth;
        IR_TYPE_NESTING.check(depth.into()).map(|()| ty).map_err(|fault| fault.at(start))
    }

    fn nested_type(&mut self, depth: u8) -> Result<Type, Fault> {
        self.check_nesting(depth)?;
        let first = self.lexer.take();
        let kind = match first.text {
            "&" => {
                let mode = self.lexer.read("a mode", vocabulary::mode)?;
                Kind::Pointer(mode, self.nested_type(depth + 1)?)
            }
            "[" => {
                let element = self.nested_type(depth + 1)?;
                let array = self.array(element)?;
                return self.check_depth(array, first.offset);
            }
            label if label.contains('#') => return self.structs.get(first),
            word => match *vocabulary::TYPES.get(word).ok_or_else(|| first.unexpected("a type"))? {
                Kind::Numeric(shape, _) if shape.is_matrix() => {
                    Kind::Numeric(shape, self.matrix_layout()?)
                }
                Kind::Image(image) => Kind::Image(self.with_format(image)?),
                Kind::SampledImage(image) => Kind::SampledImage(self.with_format(image)?),
                kind => kind,
            },
        };
        Ok(self.types().intern(kind))
    }

    /// The rest of an array type, after its element.
    fn array(&mut self, element: Type) -> Result<Type, Fault> {
        let mut array = Array { element, length: 0, stride: 0, sized_by: None };
        if self.lexer.second().text != "stride" && self.lexer.eat(";") {
            let (start, size) = (self.lexer.next, self.size()?);
            Extent { size: array.length, sized_by: array.sized_by } = self.resolve_size(size)?;
            if array.length == 0 {
                return Err(start.error("is not a length; a runtime array is written without one"));
            }
        }
        if self.lexer.eat(";") {
            self.lexer.expect("stride")?;
            array.stride = self.lexer.integer()?;
        }
        self.lexer.expect("]")?;
        Ok(self.types().intern(Kind::Array(array)))
    }

    pub(super) fn size(&mut self) -> Result<Size<'a>, Fault> {
        let size = self.lexer.integer()?;
        Ok((size, self.lexer.eat("from").then(|| self.lexer.marked('$')).transpose()?))
    }

    pub(super) fn resolve_size(&mut self, (size, label): Size<'a>) -> Result<Extent, Fault> {
        let Some(label) = label else { return Ok(Extent { size, sized_by: None }) };
        let mut constant = self.constants.get(label)?;
        let constants = &mut self.executable.declarations.constants;
        if let (None, Some(bits)) = (constants.recipe(constant), constants.bits(constant)) {
            // Arrays that two constants size are two types, even if those were fixed at one value.
            let declare = || constants.declare(constants.ty(constant), Literal::Scalar(bits));
            constant = *self.fixed_sizes.entry(label.text).or_insert_with(declare);
        }
        let sized_by = Some(constant);
        let verdict = self.executable.declarations.check_size(size, sized_by);
        verdict.map(|()| Extent { size, sized_by }).map_err(|fault| fault.at(label.offset))
    }

    /// The word after a parenthesis that comes next. It tells a type's details from a constant's parts.
    fn parenthesized_word(&self) -> Option<&'a str> {
        (self.lexer.next.text == "(").then(|| self.lexer.second().text)
    }

    fn matrix_layout(&mut self) -> Result<MatrixLayout, Fault> {
        let Some(order @ ("row" | "column")) = self.parenthesized_word() else {
            return Ok(MatrixLayout::NONE);
        };
        ["(", order, "stride"].iter().try_for_each(|word| self.lexer.expect(word))?;
        let layout = MatrixLayout { stride: self.lexer.integer()?, row_major: order == "row" };
        self.lexer.expect(")").map(|()| layout)
    }

    fn with_format(&mut self, image: Image) -> Result<Image, Fault> {
        if matches!(self.parenthesized_word(), None | Some("null" | "undefined" | ")")) {
            return Ok(image);
        }
        self.lexer.expect("(")?;
        let format = |word| vocabulary::IMAGE_FORMATS.get(word).copied();
        let format = self.lexer.read("an image format", format)?;
        self.lexer.expect(")").map(|()| Image { format, ..image })
    }

    pub(super) fn structure(&mut self, is_block: bool) -> Result<(), Fault> {
        let label = self.lexer.word("a struct's label")?;
        let name = without_number(label.text, '#');
        if name == label.text {
            return Err(label.unexpected("a struct's label, such as `Light#0`"));
        }
        let name = self.name(name)?;
        self.lexer.expect("{")?;
        self.lexer.end_line()?;
        let mut members = Vec::new();
        while !self.lexer.eat("}") {
            members.push(self.member()?);
        }
        let mut draft = self.types().draft_struct();
        for (index, (member, placement)) in members.into_iter().enumerate() {
            draft.push(member);
            if placement != Placement::NONE {
                *draft.placement(index) = placement;
            }
        }
        let ty = draft.finish(name, is_block);
        self.check_depth(ty, label.offset)?;
        self.structs.define(label, ty)
    }

    fn member(&mut self) -> Result<(Member, Placement), Fault> {
        let label = self.lexer.word("a member or `}`")?;
        let name = self.name(without_number(label.text, '.'))?;
        self.lexer.expect(":")?;
        let (mut member, mut decorations) = (Member::new(name, self.ty()?), Decorations::default());
        while !self.lexer.is_at_line_end() {
            decorations.read(&mut self.lexer)?;
        }
        (member.offset, member.qualifiers) = (decorations.offset, decorations.qualifiers);
        self.lexer.end_line().map(|()| (member, decorations.placement))
    }

    /// `bare A = B`: a load of the struct `A`, which has a layout, gives the struct `B`.
    pub(super) fn bare_form(&mut self) -> Result<(), Fault> {
        let label = self.lexer.take();
        let ty = self.structs.get(label)?;
        self.lexer.expect("=")?;
        let bare_label = self.lexer.take();
        let bare = self.structs.get(bare_label)?;
        let types = self.types();
        if types.known_bare(ty).is_some_and(|known| known != ty) {
            return Err(label.error("has a bare form already"));
        }
        let [members, bare_members] = [ty, bare].map(|ty| types.members_of(ty).to_vec());
        let fits = types.known_bare(bare) == Some(bare)
            && types.known_bare(ty).is_none()
            && members.len() == bare_members.len()
            && members.iter().zip(bare_members).all(|(a, b)| types.bare(a.ty) == b.ty);
        if !fits {
            return Err(bare_label.error("is not the same struct with its layout taken away"));
        }
        types.set_bare(ty, bare);
        Ok(())
    }
}
