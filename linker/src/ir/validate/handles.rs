//! The checks that come first, so that all later code can index and recurse freely.
//!
//! - Each handle, span and name lies within its table.
//! - A type or constant refers only to earlier ones, so no walk over them meets a cycle.
//! - A constant has the value, parts and operands that its type calls for.
//! - There is a function, and no instruction is in two places.

use crate::ceiling::{Ceiling, TYPE_NESTING};
use crate::diagnostic::Fault;
use crate::ir::signature::is_integer_scalar;
use crate::ir::*;
use hashbrown::HashSet;

/// A module's deepest type, with room for the pointers and blocks that passes put around it.
pub(in crate::ir) const IR_TYPE_NESTING: Ceiling =
    Ceiling { most: TYPE_NESTING.most + 8, ..TYPE_NESTING };

fn require(holds: bool, complaint: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(invalid(complaint)) }
}

fn in_range(holds: bool, what: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(invalid(format!("{what} is out of range"))) }
}

fn slice<'a, T>(pool: &'a [T], span: Span, what: &str) -> Result<&'a [T], Fault> {
    in_range(span.range().end <= pool.len(), what).map(|()| &pool[span.range()])
}

fn check_qualifiers(qualifiers: Qualifiers) -> Result<(), Fault> {
    require(Qualifiers::all().contains(qualifiers), "a qualifier has no meaning")
}

impl Executable {
    /// Checks that every handle can be followed. Nothing else may read the IR until this has passed.
    pub(crate) fn check_handles(&self) -> Result<(), Fault> {
        self.declarations.check_handles()?;
        self.check_entry_point()?;
        require(!self.functions.is_empty(), "there is no function")?;
        self.functions.values().iter().try_for_each(|function| self.check_function(function))
    }

    /// Moves each empty body to the start of its pool. A pass that shortens the pool does not visit
    /// a block that nothing leads to, whose body would then lie past the end.
    pub(crate) fn reset_empty_bodies(&mut self) {
        let blocks =
            self.functions.values_mut().iter_mut().flat_map(|data| data.blocks.values_mut());
        blocks.filter(|data| data.body.len == 0).for_each(|data| data.body = Span::default());
    }

    fn check_entry_point(&self) -> Result<(), Fault> {
        let (declarations, variables) = (&self.declarations, self.declarations.variables.len());
        declarations.check_name(self.name)?;
        for extent in self.entry.work_group_size.iter().flatten() {
            declarations.check_size(extent.size, extent.sized_by)?;
        }
        let mut is_used = Arena::filled(false, variables);
        for usage in &self.entry.uses {
            in_range(usage.variable.index() < variables, "a variable of the entry point")?;
            let is_repeated = std::mem::replace(&mut is_used[usage.variable], true);
            require(!is_repeated, "a variable is twice among the entry point's uses")?;
            declarations.check_name(usage.file)?;
        }
        in_range(self.uniform_bases.len() <= variables, "the variable of a uniform's base")?;
        in_range(self.block_slots.len() <= variables, "the variable of a block slot")
    }

    fn check_function(&self, function: &FunctionData) -> Result<(), Fault> {
        let declarations = &self.declarations;
        declarations.check_name(function.name)?;
        declarations.check_type(function.result)?;
        function.parameters.iter().try_for_each(|&ty| declarations.check_type(ty))?;
        for local in function.locals.values() {
            declarations.check_name(local.name)?;
            declarations.check_type(local.ty)?;
        }
        // Passes sweep whole tables, so entries that no block refers to must be sound too.
        for instruction in function.instructions.values() {
            self.check_instruction(function, instruction)
                .map_err(|fault| fault.at(instruction.word_offset))?;
        }
        in_range(function.blocks.get(function.entry).is_some(), "a function's first block")?;
        let mut is_placed = Arena::filled(false, function.instructions.len());
        for (block, data) in function.blocks.iter() {
            self.check_block(function, block, &mut is_placed)
                .map_err(|fault| fault.at(data.word_offset))?;
        }
        Ok(())
    }

    fn check_value(&self, function: &FunctionData, value: Value) -> Result<(), Fault> {
        match value.as_constant() {
            Some(constant) => self.declarations.check_constant(constant),
            None => in_range(function.instructions.get(value).is_some(), "a value"),
        }
    }

    fn check_instruction(
        &self,
        function: &FunctionData,
        instruction: &Instruction,
    ) -> Result<(), Fault> {
        let &Instruction { op, ty, operands, qualifiers, word_offset: _ } = instruction;
        self.declarations.check_type(ty)?;
        check_qualifiers(qualifiers)?;
        let operands = slice(&function.operands, operands, "a list of operands")?;
        operands.iter().try_for_each(|&operand| self.check_value(function, operand))?;
        if let Some(variable) = op.variable() {
            in_range(self.declarations.variables.get(variable).is_some(), "a variable")?;
        }
        match op {
            Op::Local(local) => in_range(function.locals.get(local).is_some(), "a local"),
            Op::Phi(incoming) => {
                let blocks = slice(&function.incoming, incoming, "a phi's list of blocks")?;
                require(blocks.len() == operands.len(), "a phi lacks a block or an operand")?;
                let are_blocks = blocks.iter().all(|&from| function.blocks.get(from).is_some());
                in_range(are_blocks, "a phi's predecessor")
            }
            Op::Texture(texture) => {
                require(Sources::all().contains(texture.sources), "a texture source has no meaning")
            }
            _ => Ok(()),
        }
    }

    fn check_block(
        &self,
        function: &FunctionData,
        block: Block,
        is_placed: &mut Arena<Value, bool>,
    ) -> Result<(), Fault> {
        let BlockData { body, merge, mut exit, word_offset: _ } = function.blocks[block];
        for &value in slice(&function.schedule, body, "a block's body")? {
            in_range(function.instructions.get(value).is_some(), "an instruction")?;
            let is_repeated = std::mem::replace(&mut is_placed[value], true);
            require(!is_repeated, "an instruction is in two places")?;
            // A call that inlining has removed may name a function that is gone.
            if let Op::Call(callee) = function.instructions[value].op {
                in_range(self.functions.get(callee).is_some(), "a function")?;
            }
        }
        if let Exit::Switch { cases, .. } = exit {
            slice(&function.cases, cases, "a list of cases")?;
        }
        exit.operand().map_or(Ok(()), |value| self.check_value(function, *value))?;
        let mut targets = function.successors(block).chain(merge.targets());
        in_range(targets.all(|target| function.blocks.get(target).is_some()), "a block")
    }
}

impl Declarations {
    fn check_handles(&self) -> Result<(), Fault> {
        // For each type of the table, the last constant that sizes an array in it.
        let mut last_sizes = Vec::new();
        for ty in self.types.table() {
            last_sizes.push(self.check_table_type(ty, &last_sizes)?);
        }
        // Specialization constants share the parts of their values, which are checked only once.
        let mut checked_parts = HashSet::new();
        for constant in (0..self.constants.len()).map(Constant::from_index) {
            let ty = self.constants.ty(constant);
            self.check_type(ty)?;
            let last_size = self.types.position(ty).and_then(|position| last_sizes[position]);
            require(last_size < Some(constant), "a constant's type is sized by a later constant")?;
            match self.constants.literal(constant) {
                Literal::Composite(parts) if !checked_parts.insert((ty, parts.as_ptr_range())) => {}
                _ => self.check_literal(constant)?,
            }
        }
        for (constant, recipe) in self.constants.recipes() {
            self.check_recipe(*constant, recipe)?;
        }
        self.variables.values().iter().try_for_each(|variable| {
            self.check_variable(variable).map_err(|fault| fault.at(variable.word_offset))
        })
    }

    fn check_name(&self, name: Name) -> Result<(), Fault> {
        in_range(self.names.0.get(name.0.range()).is_some(), "a name")
    }

    fn check_constant(&self, constant: Constant) -> Result<(), Fault> {
        in_range(constant.index() < self.constants.len(), "a constant")
    }

    fn check_type(&self, ty: Type) -> Result<(), Fault> {
        self.check_type_before(ty, self.types.table().len())
    }

    /// Checks a type that may refer to the first `end` of the table.
    fn check_type_before(&self, ty: Type, end: usize) -> Result<(), Fault> {
        if let Some(position) = self.types.position(ty) {
            return in_range(position < end, "a type");
        }
        let pointee = self.types.pointee(ty).map_or(ty, |(_, pointee)| pointee);
        require(pointee.shape().is_none_or(is_sound), UNSOUND_SHAPE)
    }

    /// Checks the type that follows those of `last_sizes`, and gives the last constant that sizes it.
    fn check_table_type(
        &self,
        ty: Type,
        last_sizes: &[Option<Constant>],
    ) -> Result<Option<Constant>, Fault> {
        let inner = |ty| {
            self.check_type_before(ty, last_sizes.len())
                .map(|()| self.types.position(ty).and_then(|position| last_sizes[position]))
        };
        IR_TYPE_NESTING.check(self.types.facts(ty).depth.into())?;
        match self.types.kind(ty) {
            Kind::Numeric(shape, _) => {
                require(shape.is_matrix() && is_sound(shape), UNSOUND_SHAPE).map(|()| None)
            }
            Kind::Array(array) => {
                self.check_size(array.length, array.sized_by)?;
                Ok(inner(array.element)?.max(array.sized_by))
            }
            Kind::Struct(structure) => {
                self.check_name(structure.name)?;
                self.types.members(structure).iter().try_fold(None, |last_size, member| {
                    self.check_name(member.name)?;
                    check_qualifiers(member.qualifiers)?;
                    in_range(self.types.holds_placement_of(member), "a member's placement")?;
                    Ok(inner(member.ty)?.max(last_size))
                })
            }
            Kind::Pointer(_, pointee) => inner(pointee),
            Kind::SampledImage(image) => {
                require(!image.storage, "a storage image has a sampler").map(|()| None)
            }
            Kind::Void | Kind::Image(_) | Kind::Sampler => Ok(None),
        }
    }

    /// Checks an array's length or a work group's extent against the constant that gave it.
    pub(in crate::ir) fn check_size(
        &self,
        size: u32,
        sized_by: Option<Constant>,
    ) -> Result<(), Fault> {
        let Some(constant) = sized_by else { return Ok(()) };
        self.check_constant(constant)?;
        let is_integer = is_integer_scalar(self.constants.ty(constant));
        let is_equal = size > 0 && self.constants.bits(constant) == Some(size.into());
        require(is_integer && is_equal, "a size is not the value of the constant that gives it")
    }

    /// Checks the value of a constant whose type is sound.
    pub(in crate::ir) fn check_literal(&self, constant: Constant) -> Result<(), Fault> {
        let ty = self.constants.ty(constant);
        let fits = match self.constants.literal(constant) {
            Literal::Scalar(bits) => ty.as_scalar().is_some_and(|s| s.truncate(bits) == bits),
            Literal::Composite(parts) => {
                check_earlier(parts, constant)?;
                let is_typed =
                    |(at, &part)| self.types.child(ty, at) == Some(self.constants.ty(part));
                ty.as_scalar().is_none()
                    && parts.len() == self.types.child_count(ty) as usize
                    && (0..).zip(parts).all(is_typed)
            }
            Literal::Null | Literal::Undefined => true,
        };
        require(fits, "a constant's value does not fit its type")
    }

    /// Checks the recipe of a constant whose value is sound.
    pub(in crate::ir) fn check_recipe(
        &self,
        constant: Constant,
        recipe: &Recipe,
    ) -> Result<(), Fault> {
        let (types, constants, ty) = (&self.types, &self.constants, self.constants.ty(constant));
        let part_of = |whole, indices: &[u32]| {
            indices.iter().try_fold(constants.ty(whole), |ty, &index| types.child(ty, index))
        };
        let fits = match *recipe {
            Recipe::Settable { name, .. } => {
                self.check_name(name)?;
                constants.bits(constant).is_some()
            }
            Recipe::Composite => matches!(constants.literal(constant), Literal::Composite(_)),
            Recipe::Alu(alu, ref inputs) => {
                check_earlier(inputs, constant)?;
                alu.accepts(types, ty, &Vec::from_iter(inputs.iter().map(|&c| constants.ty(c))))
            }
            Recipe::Extract(whole, ref indices) => {
                check_earlier(&[whole], constant)?;
                part_of(whole, indices) == Some(ty)
            }
            Recipe::Insert { part, whole, ref indices } => {
                check_earlier(&[part, whole], constant)?;
                constants.ty(whole) == ty && part_of(whole, indices) == Some(constants.ty(part))
            }
            Recipe::Shuffle(a, b, ref picks) => {
                check_earlier(&[a, b], constant)?;
                ty.shape().is_some_and(|shape| picks.len() == shape.rows.into())
            }
        };
        require(fits, "a specialization constant's recipe does not fit its type")
    }

    fn check_variable(&self, variable: &VariableData) -> Result<(), Fault> {
        self.check_name(variable.name)?;
        self.check_type(variable.ty)?;
        check_qualifiers(variable.qualifiers)?;
        let Some(initializer) = variable.initializer else { return Ok(()) };
        self.check_constant(initializer)?;
        let fits = self.types.known_bare(variable.ty) == Some(self.constants.ty(initializer));
        require(fits, "an initializer does not have its variable's type")
    }
}

const UNSOUND_SHAPE: &str = "a matrix is not 2 to 4 floating-point columns of 2 to 4 rows";

fn is_sound(shape: Shape) -> bool {
    let is_side = |count| (2..=4).contains(&count);
    !shape.is_matrix() || shape.scalar.is_float() && is_side(shape.rows) && is_side(shape.columns)
}

fn check_earlier(inputs: &[Constant], constant: Constant) -> Result<(), Fault> {
    let are_earlier = inputs.iter().all(|&input| input < constant);
    require(are_earlier, "a constant is made of one that does not come before it")
}
