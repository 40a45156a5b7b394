//! Giving a stage's loose uniform the initial value that its program has for it.

use crate::ir::{Constant, Constants, Declarations, Literal, Type, Types, Variable};
use crate::query::{Program, UniformStorage};

/// Sets the binding and initializer of `variable`, which the link has put at `location`.
///
/// Either may come from another stage, whose code need not keep its declaration.
pub(crate) fn adopt_initial_value(
    declarations: &mut Declarations,
    variable: Variable,
    program: &Program,
    location: u32,
) {
    let Some((first, _)) = program.uniform_at(location) else { return };
    let uniforms = &program.uniforms()[first as usize..];
    let Declarations { types, constants, variables, .. } = declarations;
    let data = &mut variables[variable];
    if let UniformStorage::Loose { binding, initializer, .. } = uniforms[0].storage {
        data.binding = binding;
        if data.initializer.is_none() && initializer.len > 0 {
            // The values of a variable's members follow one another.
            let mut words = program.initializers[initializer.start as usize..].iter().copied();
            let ty = types.bare(data.ty);
            data.initializer = Some(constant_of(types, constants, ty, &mut words));
        }
    }
}

/// The reverse of [`Constants::flatten`].
fn constant_of(
    types: &Types,
    constants: &mut Constants,
    ty: Type,
    words: &mut impl Iterator<Item = u32>,
) -> Constant {
    if let Some(scalar) = ty.as_scalar() {
        let halves = words.take(scalar.bytes().div_ceil(4) as usize).zip([0, 32]);
        let bits = halves.fold(0, |bits, (word, shift)| bits | u64::from(word) << shift);
        return constants.add(ty, Literal::Scalar(bits));
    }
    if types.facts(ty).packed_size == 0 {
        return constants.add(ty, Literal::Null);
    }
    let children = (0..types.child_count(ty)).filter_map(|index| types.child(ty, index));
    let parts: Vec<_> = children.map(|child| constant_of(types, constants, child, words)).collect();
    constants.add(ty, Literal::Composite(&parts))
}
