//! Small modules that describe large things, written as assembly.

use glspv::Stage;
use std::fmt::Write;

/// The text that `line` gives for each of `1..=count`.
pub fn repeat(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).fold(String::new(), |mut text, n| {
        writeln!(text, "{}", line(n, n - 1)).unwrap();
        text
    })
}

/// A compute shader, in parts.
#[derive(Default)]
pub struct Compute {
    pub capabilities: &'static str,
    /// The variables that the entry point lists.
    pub interface: String,
    pub annotations: String,
    pub declarations: String,
    pub main: String,
    pub functions: String,
}

impl Compute {
    /// Its assembly, as a shader of `stage`.
    pub fn text(&self, stage: Stage) -> String {
        let Compute { capabilities, interface, annotations, declarations, main, functions } = self;
        let (model, modes): (_, &[_]) = match stage {
            Stage::Vertex => ("Vertex", &[]),
            Stage::Geometry => {
                ("Geometry", &["InputPoints", "OutputPoints", "OutputVertices 1", "Invocations 1"])
            }
            Stage::Fragment => ("Fragment", &["OriginUpperLeft"]),
            _ => ("GLCompute", &["LocalSize 1 1 1"]),
        };
        let modes = repeat(modes.len(), |_, at| format!("OpExecutionMode %main {}", modes[at]));
        format!(
            "OpCapability Shader
             {capabilities}
             OpMemoryModel Logical GLSL450
             OpEntryPoint {model} %main \"main\" {interface}
             {modes}
             {annotations}
             %void = OpTypeVoid
             %procedure = OpTypeFunction %void
             %bool = OpTypeBool
             %int = OpTypeInt 32 1
             %t0 = OpTypeInt 32 0
             %zero = OpConstant %t0 0
             %one = OpConstant %t0 1
             %billion = OpConstant %t0 1000000000
             %maybe = OpUndef %bool
             {declarations}
             %main = OpFunction %void None %procedure
             %start = OpLabel
             {main}
             OpReturn
             OpFunctionEnd
             {functions}"
        )
    }

    /// One variable of type `ty` in `class`, which `main` names and perhaps loads.
    pub fn with_variable(mut self, class: &str, ty: &str, is_loaded: bool) -> Compute {
        self.annotations += "\nOpDecorate %v Binding 0";
        self.declarations +=
            &format!("\n%pointer = OpTypePointer {class} {ty}\n%v = OpVariable %pointer {class}");
        self.main += &if is_loaded {
            format!("%x = OpLoad {ty} %v")
        } else {
            "%x = OpCopyObject %pointer %v".to_owned()
        };
        self
    }
}

/// Types `%t1` to `%t{depth}`, each a struct of `width` of the one before, with offsets and names.
pub fn nested_structs(depth: usize, width: usize) -> Compute {
    let member = |n: usize, m: usize| {
        format!("OpMemberDecorate %t{n} {m} Offset {}", (16 * m as u64) << (n - 1).min(27))
    };
    Compute {
        annotations: repeat(depth, |n, _| {
            repeat(width, |_, m| format!("OpMemberName %t{n} {m} \"m\""))
        }) + &repeat(depth, |n, _| repeat(width, |_, m| member(n, m))),
        declarations: repeat(depth, |n, inner| {
            format!("%t{n} = OpTypeStruct {}", format!("%t{inner} ").repeat(width))
        }),
        ..Compute::default()
    }
}

/// `depth` functions, each of which calls the next `width` times.
pub fn nested_calls(depth: usize, width: usize) -> Compute {
    let function = |n: usize, callee: usize| {
        let calls = repeat(if n > 1 { width } else { 0 }, |k, _| {
            format!("%c{n}_{k} = OpFunctionCall %void %f{callee}")
        });
        format!(
            "%f{n} = OpFunction %void None %procedure\n%l{n} = OpLabel\n{calls}OpReturn\nOpFunctionEnd"
        )
    };
    Compute {
        main: format!("%call = OpFunctionCall %void %f{depth}"),
        functions: repeat(depth, function),
        ..Compute::default()
    }
}

/// A function of `depth` loops, one inside the other, with a return in the innermost.
pub fn nested_loops(depth: usize) -> Compute {
    let open = |n: usize, _| {
        format!("%h{n} = OpLabel\nOpLoopMerge %m{n} %k{n} None\nOpBranch %h{}", n + 1)
    };
    let close = |_, done: usize| {
        let (n, outer) = (depth - done, depth - done - 1);
        format!(
            "%k{n} = OpLabel\nOpBranchConditional %maybe %h{n} %m{n}\n%m{n} = OpLabel\nOpBranch %k{outer}"
        )
    };
    let functions = format!(
        "%f = OpFunction %void None %procedure\n%l = OpLabel\nOpBranch %h1\n{}
         %h{} = OpLabel\nOpBranchConditional %maybe %out %k{depth}\n%out = OpLabel\nOpReturn\n{}
         %k0 = OpLabel\nOpReturn\nOpFunctionEnd",
        repeat(depth, open),
        depth + 1,
        repeat(depth, close)
    );
    Compute { main: "%call = OpFunctionCall %void %f".into(), functions, ..Compute::default() }
}
