//! Small modules that are costly in two dimensions at once, and the outcome that each must have.
//!
//! The tests of the command and of the C interface run these, and the scaling benchmark times them.

use super::modules::{Compute, nested_calls, nested_loops, nested_structs, repeat};
use glspv::Stage;

/// What is asked of the modules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Job {
    Report,
    Json,
    Emit,
    Flat,
    Ir,
    Convert,
}

impl Job {
    /// The command's arguments, which the files follow.
    pub fn arguments(self) -> &'static [&'static str] {
        match self {
            Job::Report => &["link"],
            Job::Json => &["link", "--format", "json"],
            Job::Emit => &["link", "--emit", "out"],
            Job::Flat => &["link", "--emit", "out", "--flat-blocks"],
            Job::Ir => &["ir", "--lower"],
            Job::Convert => &["convert", "-o", "out"],
        }
    }
}

pub type Stages = Vec<(Stage, Compute)>;

pub struct Shape {
    pub name: &'static str,
    pub build: fn() -> Stages,
    pub job: Job,
    /// A part of the error; or `None` if the job succeeds.
    pub refusal: Option<&'static str>,
}

macro_rules! shapes {
    ($($build:ident $job:ident $refusal:expr,)*) => {
        &[$(Shape { name: stringify!($build), build: $build, job: Job::$job, refusal: $refusal },)*]
    };
}

/// Those that a debug build answers quickly too.
pub const QUICK: &[Shape] = shapes! {
    deep_and_wide_block Report Some("members of nested types"),
    deep_and_wide_block Convert Some("members of nested types"),
    doubling_output_with_offsets Convert Some("members of nested types"),
    views_of_one_binding Report Some("block-mismatch"),
    arrays_of_views Report Some("pairs of blocks that share a binding"),
    long_name_in_each_error Report Some("has no `Binding`"),
    blocks_times_members Convert Some("listed resources"),
    blocks_times_type_name Convert Some("bytes of names in a conversion"),
    sampler_pairs_with_long_names Convert Some("bytes of names in a conversion"),
    members_of_a_flat_block Convert Some("members of flat blocks"),
    array_of_wide_attributes Convert Some("global variables"),
    inputs_times_members Report Some("more errors"),
    privates_times_members Emit None,
    copies_of_a_large_constant Report Some("expanding constants"),
    chain_of_images Convert None,
    folded_breaks Report Some("MAX_COMPUTE_SHARED_MEMORY_SIZE"),
    locals_times_breaks Emit None,
    shared_initializer_in_deep_loops Convert None,
    demote_in_deep_loops Convert Some("control-flow nesting"),
    switch_over_descriptors Convert Some("cases of a switch"),
    struct_with_too_many_members Emit Some("members of a struct"),
    name_that_is_too_long Emit Some("characters of a name"),
};

/// Those that fill a large budget before they end.
pub const SLOW: &[Shape] = shapes! {
    vector_loads Flat Some("code growth"),
    vector_loads Emit None,
    long_name_in_each_copy Emit Some("bytes of emitted code"),
    long_name_in_each_copy Ir None,
    long_names_in_two_stages Emit Some("bytes of emitted code"),
    branches_in_each_copy Flat None,
    branches_in_each_copy Ir None,
    deep_chains Emit Some("bytes of emitted code"),
    deep_chains_in_copies Ir Some("bytes of IR text"),
    many_rows Report None,
    many_rows Json None,
    long_name_in_each_row Report None,
};

/// The type of a local's pointer, and a variable that keeps code from being dead.
const LOCALS_AND_KEPT: &str = "%local = OpTypePointer Function %t0
    %to_kept = OpTypePointer Private %t0\n%kept = OpVariable %to_kept Private\n";

fn compute(module: Compute) -> Stages {
    vec![(Stage::Compute, module)]
}

fn long_name(id: &str) -> String {
    format!("OpName {id} \"{}\"\n", "n".repeat(60_000))
}

/// The struct `%wide` of `count` numbers.
fn wide_struct(count: usize) -> String {
    format!("%wide = OpTypeStruct {}\n", "%t0 ".repeat(count))
}

fn offsets(ty: &str, count: usize) -> String {
    repeat(count, |_, at| format!("OpMemberDecorate {ty} {at} Offset {}", 4 * at))
}

impl Compute {
    /// Adds `count` variables of type `ty` that `main` names, each with what `decorate` gives.
    fn with_variables(
        mut self,
        count: usize,
        class: &str,
        ty: &str,
        decorate: fn(usize) -> String,
    ) -> Compute {
        self.annotations += &repeat(count, |n, _| decorate(n));
        self.declarations += &format!("\n%pointer = OpTypePointer {class} {ty}\n");
        self.declarations += &repeat(count, |n, _| format!("%v{n} = OpVariable %pointer {class}"));
        self.main += &repeat(count, |n, _| format!("%x{n} = OpCopyObject %pointer %v{n}"));
        if matches!(class, "Input" | "Output") {
            self.interface += &repeat(count, |n, _| format!("%v{n}"));
        }
        self
    }

    /// Makes `main` run `body` 2 to the power of `doublings` times, through calls.
    fn with_copies(mut self, doublings: usize, body: &str) -> Compute {
        let calls = nested_calls(doublings + 1, 2);
        self.main = calls.main;
        self.functions =
            calls.functions.replacen("%l1 = OpLabel\n", &format!("%l1 = OpLabel\n{body}\n"), 1);
        self
    }

    fn with_storage_block(mut self, block: &str) -> Compute {
        self.annotations += &format!("\nOpDecorate {block} BufferBlock\n");
        self.with_variables(1, "Uniform", block, bound)
    }
}

fn bound(n: usize) -> String {
    format!("OpDecorate %v{n} Binding {n}")
}

fn located(n: usize) -> String {
    format!("OpDecorate %v{n} Location 0")
}

/// Structs `%t1` to `%t{chain + doublings}`: first of one member each, then of two.
fn tree(chain: usize, doublings: usize) -> Compute {
    let level = |n: usize, inner| match n.checked_sub(chain + 1) {
        None => (format!("%t{inner}"), String::new()),
        Some(power) => (
            format!("%t{inner} %t{inner}"),
            format!("OpMemberDecorate %t{n} 1 Offset {}", 4_u64 << power.min(28)),
        ),
    };
    let count = chain + doublings;
    Compute {
        annotations: repeat(count, |n, inner| {
            format!("OpMemberDecorate %t{n} 0 Offset 0\n{}", level(n, inner).1)
        }),
        declarations: repeat(count, |n, inner| {
            format!("%t{n} = OpTypeStruct {}", level(n, inner).0)
        }),
        ..Compute::default()
    }
}

fn deep_and_wide_block() -> Stages {
    compute(tree(44, 19).with_storage_block("%t63"))
}

fn many_rows() -> Stages {
    compute(tree(0, 18).with_storage_block("%t18"))
}

fn long_name_in_each_row() -> Stages {
    let mut module = tree(1, 15).with_storage_block("%t16");
    module.annotations.insert_str(0, &long_name("%t1"));
    compute(module)
}

fn doubling_output_with_offsets() -> Stages {
    vec![(Stage::Vertex, nested_structs(60, 2).with_variables(1, "Output", "%t60", located))]
}

/// Each stage has 256 blocks at one binding, which differ from all others only in their last member.
fn views_of_one_binding() -> Stages {
    let stage = |first: usize| {
        let mut module = tree(30, 6);
        module.annotations += &repeat(256, |n, _| {
            format!(
                "OpDecorate %b{n} BufferBlock\nOpMemberDecorate %b{n} 0 Offset 0
                 OpMemberDecorate %b{n} 1 Offset {}\nOpDecorate %v{n} Binding 0",
                4 * (first + n)
            )
        });
        module.declarations += &repeat(256, |n, _| {
            format!(
                "%b{n} = OpTypeStruct %t36 %t0\n%p{n} = OpTypePointer Uniform %b{n}\n%v{n} = OpVariable %p{n} Uniform"
            )
        });
        module.main = repeat(256, |n, _| format!("%x{n} = OpCopyObject %p{n} %v{n}"));
        module
    };
    vec![(Stage::Vertex, stage(1000)), (Stage::Fragment, stage(2000))]
}

/// Many arrays of blocks share many bindings.
fn arrays_of_views() -> Stages {
    let stage = || {
        let annotations = "OpDecorate %b BufferBlock\nOpMemberDecorate %b 0 Offset 0\n".to_owned();
        let declarations =
            "%b = OpTypeStruct %t0\n%n = OpConstant %t0 80\n%a = OpTypeArray %b %n".into();
        let decorate = |n| format!("OpDecorate %v{n} Binding 0");
        Compute { annotations, declarations, ..Compute::default() }
            .with_variables(1000, "Uniform", "%a", decorate)
    };
    vec![(Stage::Vertex, stage()), (Stage::Fragment, stage())]
}

fn blocks_of(name: String, members: usize, count: usize, decorate: fn(usize) -> String) -> Stages {
    let annotations = name + &offsets("%wide", members) + "OpDecorate %wide BufferBlock\n";
    let module = Compute { annotations, declarations: wide_struct(members), ..Compute::default() };
    compute(module.with_variables(count, "Uniform", "%wide", decorate))
}

fn long_name_in_each_error() -> Stages {
    blocks_of(long_name("%wide"), 1, 10_000, |_| String::new())
}

fn blocks_times_members() -> Stages {
    blocks_of(String::new(), 8000, 8000, bound)
}

fn blocks_times_type_name() -> Stages {
    blocks_of(long_name("%wide"), 1, 10_000, bound)
}

fn members_of_a_flat_block() -> Stages {
    let mut module = tree(0, 19);
    module.annotations += "OpDecorate %t19 Block\n";
    compute(module.with_variables(1, "Uniform", "%t19", bound))
}

/// An array `%textures` of `count` textures, and the sampler `%sampler`.
fn textures(count: usize) -> Compute {
    let annotations = "OpDecorate %textures Binding 0\nOpDecorate %sampler Binding 1\n".to_owned();
    let declarations = format!(
        "%float = OpTypeFloat 32\n%vec2 = OpTypeVector %float 2\n%vec4 = OpTypeVector %float 4
         %at = OpConstantNull %vec2\n%level = OpConstant %float 0\n%count = OpConstant %t0 {count}
         %image = OpTypeImage %float 2D 0 0 0 1 Unknown\n%images = OpTypeArray %image %count
         %state = OpTypeSampler\n%pair = OpTypeSampledImage %image
         %to_image = OpTypePointer UniformConstant %image
         %to_images = OpTypePointer UniformConstant %images
         %to_state = OpTypePointer UniformConstant %state
         %to_kept = OpTypePointer Private %vec4\n%kept = OpVariable %to_kept Private
         %textures = OpVariable %to_images UniformConstant
         %sampler = OpVariable %to_state UniformConstant\n"
    );
    let main = "%s = OpLoad %state %sampler\n".to_owned();
    Compute { annotations, declarations, main, ..Compute::default() }
}

fn load_texture(n: usize, index: &str) -> String {
    format!("%d{n} = OpAccessChain %to_image %textures {index}\n%i{n} = OpLoad %image %d{n}\n")
}

fn sample(n: usize) -> String {
    format!(
        "%c{n} = OpSampledImage %pair %i{n} %s
         %r{n} = OpImageSampleExplicitLod %vec4 %c{n} %at Lod %level\nOpStore %kept %r{n}\n"
    )
}

fn sampler_pairs_with_long_names() -> Stages {
    let mut module = textures(5000);
    module.annotations.insert_str(0, &(long_name("%textures") + "OpName %sampler \"s\"\n"));
    module.declarations += &repeat(5000, |n, at| format!("%k{n} = OpConstant %int {at}"));
    module.main += &repeat(5000, |n, _| load_texture(n, &format!("%k{n}")) + &sample(n));
    compute(module)
}

/// Each look-up uses the texture that is taken out of the pair before it.
fn chain_of_images() -> Stages {
    let mut module = textures(1);
    module.main += &load_texture(0, "%zero");
    module.main +=
        &repeat(20_000, |n, before| sample(before) + &format!("%i{n} = OpImage %image %c{before}"));
    compute(module)
}

fn switch_over_descriptors() -> Stages {
    let mut module = textures(17_000);
    module.capabilities =
        "OpCapability ShaderNonUniform\nOpCapability SampledImageArrayNonUniformIndexing
        OpExtension \"SPV_EXT_descriptor_indexing\"";
    module.annotations += "OpDecorate %index NonUniform\nOpDecorate %c0 NonUniform\n";
    module.declarations +=
        "%to_picked = OpTypePointer Private %t0\n%picked = OpVariable %to_picked Private";
    module.main +=
        &format!("%index = OpLoad %t0 %picked\n{}{}", load_texture(0, "%index"), sample(0));
    compute(module)
}

/// Many inputs are each held against one output with many members.
fn inputs_times_members() -> Stages {
    let capabilities = "OpCapability Geometry";
    let declarations =
        format!("%empty = OpTypeStruct\n%wide = OpTypeStruct %t0 {}", "%empty ".repeat(16_000));
    let outputs = Compute { capabilities, declarations, ..Compute::default() };
    let inputs = Compute { declarations: "%float = OpTypeFloat 32".into(), ..Compute::default() };
    vec![
        (Stage::Vertex, Compute::default()),
        (Stage::Geometry, outputs.with_variables(1, "Output", "%wide", located)),
        (Stage::Fragment, inputs.with_variables(16_000, "Input", "%float", located)),
    ]
}

fn privates_times_members() -> Stages {
    let module = Compute { declarations: wide_struct(16_000), ..Compute::default() };
    compute(module.with_variables(16_000, "Private", "%wide", |_| String::new()))
}

fn copies_of_a_large_constant() -> Stages {
    let large = "%n = OpConstant %t0 60000\n%a = OpTypeArray %t0 %n\n%b = OpTypeArray %a %one
        %null = OpConstantNull %a\n%large = OpSpecConstantOp %a CompositeInsert %one %null 7
        %outer = OpSpecConstantComposite %b %large\n";
    let copies =
        repeat(10_000, |n, _| format!("%s{n} = OpSpecConstantOp %a CompositeExtract %outer 0"));
    compute(Compute { declarations: large.to_owned() + &copies, ..Compute::default() })
}

/// A loop with `count` breaks on `condition`, which changes `locals` locals that are read after it.
fn breaks(count: usize, condition: &str, locals: usize) -> Compute {
    let each = |line: fn(usize) -> String| repeat(locals, |n, _| line(n));
    let main = format!(
        "{}OpBranch %head\n%head = OpLabel\nOpLoopMerge %end %next None\nOpBranch %b0\n%b0 = OpLabel
         OpBranchConditional %maybe %end %c0\n%c0 = OpLabel\n{}{}
         OpBranch %next\n%next = OpLabel\nOpBranch %head\n%end = OpLabel\n{}",
        each(|n| format!("%i{n} = OpVariable %local Function %zero")),
        each(|n| format!("OpStore %i{n} %one")),
        repeat(count, |n, _| format!("OpBranchConditional {condition} %end %b{n}\n%b{n} = OpLabel")),
        each(|n| format!("%y{n} = OpLoad %t0 %i{n}\nOpStore %kept %y{n}\n")),
    );
    Compute { declarations: LOCALS_AND_KEPT.into(), main, ..Compute::default() }
}

fn locals_times_breaks() -> Stages {
    compute(breaks(8000, "%maybe", 8000))
}

/// The link fails, so it looks for dead uses, and each break that it folds is an edge into wide phis.
fn folded_breaks() -> Stages {
    let mut module = breaks(30_000, "%never", 4);
    module.annotations += "OpDecorate %never SpecId 0\n";
    module.declarations += "%never = OpSpecConstantFalse %bool\n%huge = OpTypeArray %t0 %billion";
    compute(module.with_variables(1, "Workgroup", "%huge", |_| String::new()))
}

fn shared_initializer_in_deep_loops() -> Stages {
    let mut module = nested_loops(1000);
    module.declarations = repeat(60, |n, inner| format!("%t{n} = OpTypeArray %t{inner} %one"))
        + "%null = OpConstantNull %t60\n%p = OpTypePointer Workgroup %t60\n%v = OpVariable %p Workgroup %null";
    module.main += "\n%x = OpCopyObject %p %v";
    compute(module)
}

/// Holding back a store after a demote takes one more level than SPIR-V has left.
fn demote_in_deep_loops() -> Stages {
    let mut module = nested_loops(1022).with_storage_block("%wide");
    module.capabilities = "OpCapability DemoteToHelperInvocation\nOpExtension \"SPV_EXT_demote_to_helper_invocation\"";
    module.annotations += &offsets("%wide", 1);
    let more = "%to_word = OpTypePointer Uniform %t0\n%float = OpTypeFloat 32\n%half = OpConstant %float 0.5\n";
    module.declarations.insert_str(0, &(wide_struct(1) + more));
    module.main = "OpDemoteToHelperInvocation\n%call = OpFunctionCall %void %f".into();
    let body = "%h1023 = OpLabel\n%slope = OpDPdx %float %half\n%bits = OpBitcast %t0 %slope
        %word = OpAccessChain %to_word %v1 %zero\nOpStore %word %bits";
    module.functions = module.functions.replace("%h1023 = OpLabel", body);
    vec![(Stage::Fragment, module)]
}

fn struct_with_too_many_members() -> Stages {
    let module = Compute { declarations: wide_struct(16_384), ..Compute::default() };
    compute(module.with_variables(1, "Private", "%wide", |_| String::new()))
}

fn name_that_is_too_long() -> Stages {
    let annotations = format!("OpName %v1 \"{}\"\n", "n".repeat(65_536));
    let module = Compute { annotations, ..Compute::default() };
    compute(module.with_variables(1, "Private", "%t0", |_| String::new()))
}

/// Copies of a load and a store of eight words each.
fn vector_loads() -> Stages {
    let module = Compute {
        capabilities: "OpCapability Float64",
        annotations: "OpMemberDecorate %b 0 Offset 0\n".into(),
        declarations:
            "%double = OpTypeFloat 64\n%dvec4 = OpTypeVector %double 4\n%b = OpTypeStruct %dvec4
            %to_vector = OpTypePointer Uniform %dvec4"
                .into(),
        ..Compute::default()
    };
    let body = "%d = OpAccessChain %to_vector %v1 %zero\n".to_owned()
        + &repeat(32, |n, _| format!("%y{n} = OpLoad %dvec4 %d\nOpStore %d %y{n}"));
    compute(module.with_storage_block("%b").with_copies(13, &body))
}

fn long_name_in_each_copy() -> Stages {
    compute(copies_of_a_long_name(15))
}

/// Each stage alone stays within the limit.
fn long_names_in_two_stages() -> Stages {
    [Stage::Vertex, Stage::Fragment].map(|stage| (stage, copies_of_a_long_name(10))).into()
}

/// A local that stays in memory has a long name, which each inlined copy repeats.
fn copies_of_a_long_name(doublings: usize) -> Compute {
    let declarations = "%two = OpConstant %t0 2\n%array = OpTypeArray %t0 %two
        %to_array = OpTypePointer Function %array\n%to_word = OpTypePointer Function %t0
        %to_kept = OpTypePointer Private %t0\n%kept = OpVariable %to_kept Private";
    let body = "%local = OpVariable %to_array Function\n%index = OpLoad %t0 %kept
        %element = OpAccessChain %to_word %local %index\n%y = OpLoad %t0 %element\nOpStore %kept %y";
    let module = Compute {
        annotations: long_name("%local"),
        declarations: declarations.into(),
        ..Compute::default()
    };
    module.with_copies(doublings, body)
}

/// Each number of an array is copied on its own, through a chain of 60 indices.
fn deep_chains() -> Stages {
    let mut module = tree(60, 0);
    module.annotations += "OpDecorate %array ArrayStride 4\n";
    module.declarations = "%n = OpConstant %t0 200000\n%array = OpTypeArray %t0 %n\n".to_owned()
        + &module.declarations.replacen("%t0", "%array", 1);
    let mut module = module.with_storage_block("%t60");
    module.main += "%y = OpLoad %t60 %v1\nOpStore %v1 %y";
    compute(module)
}

/// The text of each deref spells out an array of many dimensions.
fn deep_chains_in_copies() -> Stages {
    let declarations = repeat(62, |n, inner| format!("%t{n} = OpTypeArray %t{inner} %billion"))
        + "%to_word = OpTypePointer Private %t0";
    let body =
        format!("%word = OpAccessChain %to_word %v1 {}\nOpStore %word %one", "%zero ".repeat(62));
    let module = Compute { declarations, ..Compute::default() };
    compute(module.with_variables(1, "Private", "%t62", |_| String::new()).with_copies(13, &body))
}

/// Nearly all the code that the budget allows, in small blocks with a phi each.
fn branches_in_each_copy() -> Stages {
    let branch = |n, _| {
        format!(
            "OpSelectionMerge %m{n} None\nOpBranchConditional %maybe %a{n} %m{n}
             %a{n} = OpLabel\nOpStore %i %one\nOpBranch %m{n}\n%m{n} = OpLabel"
        )
    };
    let body = format!(
        "%i = OpVariable %local Function\n{}%y = OpLoad %t0 %i\nOpStore %kept %y",
        repeat(8, branch)
    );
    let declarations = LOCALS_AND_KEPT.into();
    compute(Compute { declarations, ..Compute::default() }.with_copies(14, &body))
}

/// Each element becomes an input of its own.
fn array_of_wide_attributes() -> Stages {
    let declarations = "%double = OpTypeFloat 64\n%dvec4 = OpTypeVector %double 4
        %n = OpConstant %t0 100000\n%a = OpTypeArray %dvec4 %n";
    let module = Compute {
        capabilities: "OpCapability Float64",
        declarations: declarations.into(),
        ..Compute::default()
    };
    vec![(Stage::Vertex, module.with_variables(1, "Input", "%a", located))]
}
