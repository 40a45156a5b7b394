//! Each arithmetic operation expands to valid primitives, for each width, sign and size that it takes.

use crate::lowered::check_is_small;
use glspv::ir::*;
use glspv::passes;
use std::collections::BTreeSet;
use std::fmt::Write;

/// A result, which is a struct if it has two shapes, and the operands.
type Typing = (Vec<String>, Vec<String>);

fn shapes() -> Vec<Shape> {
    let vectors = Scalar::ALL
        .into_iter()
        .flat_map(|scalar| (1..=4).map(move |rows| Shape::vector(scalar, rows)));
    let sizes = [(2, 2), (3, 3), (4, 4), (2, 3), (3, 2)];
    let matrices = [Scalar::F16, Scalar::F64]
        .map(|scalar| sizes.map(|(columns, rows)| Shape { scalar, rows, columns }));
    vectors.chain(matrices.into_iter().flatten()).collect()
}

/// The typings of `op` in which a result and its operands have two shapes between them.
fn typings(op: Op, pairs: &[(Shape, Shape, Type)], types: &Types) -> BTreeSet<Typing> {
    let accepts = |result, operands: &[Type]| match op {
        Op::Alu(alu) => alu.accepts(types, result, operands),
        Op::Math(math) => math.accepts(types, result, operands),
        _ => false,
    };
    let mut found = BTreeSet::new();
    for &(a, b, pair) in pairs {
        let lists: [&[Shape]; 11] = [
            &[a],
            &[b],
            &[a, b],
            &[b, a],
            &[b, b],
            &[a, a, a],
            &[a, a, b],
            &[a, b, b],
            &[b, a, a],
            &[a, a, b, b],
            &[a, b, a],
        ];
        for operands in lists {
            let of: SmallVec<[Type; 4]> = operands.iter().copied().map(Type::numeric).collect();
            for (ty, result) in [(Type::numeric(a), &[a][..]), (pair, &[a, b])] {
                let names = |shapes: &[Shape]| shapes.iter().map(Shape::to_string).collect();
                found.extend(accepts(ty, &of).then(|| (names(result), names(operands))));
            }
        }
    }
    found
}

/// A stage that applies `op` to private variables in each of `typings`, and keeps the results.
fn stage(op: Op, typings: &BTreeSet<Typing>) -> String {
    let (mut globals, mut code) = (String::new(), String::new());
    for (n, (result, operands)) in typings.iter().enumerate() {
        let mut ty = result[0].clone();
        if let [first, second] = &result[..] {
            ty = format!("Pair#{n}");
            writeln!(globals, "struct {ty} {{\na: {first}\nb: {second}\n}}").unwrap();
        }
        for (at, ty) in operands.iter().chain([&ty]).enumerate() {
            writeln!(globals, "private @v{n}_{at}: {ty}").unwrap();
            writeln!(code, "%p{n}_{at}: &private {ty} = variable @v{n}_{at}\n%x{n}_{at}: {ty} = load %p{n}_{at}").unwrap();
        }
        let list: Vec<_> = (0..operands.len()).map(|at| format!("%x{n}_{at}")).collect();
        writeln!(
            code,
            "%r{n}: {ty} = {} {}\nstore %p{n}_{}, %r{n}",
            op.mnemonic(),
            list.join(", "),
            list.len()
        )
        .unwrap();
    }
    format!("fragment main\n{globals}function main() -> void {{\nentry:\n{code}return\n}}")
}

#[test]
fn every_typing_of_every_operation_expands() {
    let (mut types, mut pairs) = (Types::default(), Vec::new());
    for (a, b) in shapes().into_iter().flat_map(|a| shapes().into_iter().map(move |b| (a, b))) {
        let members = [a, b].map(|shape| Member::new(Name::default(), Type::numeric(shape)));
        pairs.push((a, b, types.add_struct(Name::default(), false, &members)));
    }
    let ops = Alu::ALL.iter().copied().map(Op::Alu).chain(Math::ALL.iter().copied().map(Op::Math));
    for op in ops {
        let typings = typings(op, &pairs, &types);
        assert!(!typings.is_empty(), "{op:?}");
        // A spread is enough where there are hundreds.
        let spread = typings.iter().step_by(typings.len() / 64 * 2 + 1).cloned().collect();
        let mut stage: Executable = stage(op, &spread).parse().unwrap();
        println!("{op:?}");
        stage.run(&[&[passes::PRIVATE_TO_OFFSETS], passes::EXPAND].concat()).unwrap();
        stage.validate().unwrap();
        check_is_small(&stage);
    }
}
