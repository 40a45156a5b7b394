//! Holds glspv to `spirv-val`, both ways. The fuzzer uses this too.

use glspv::{Code, Diagnostics};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Mutex;

/// Parts of the messages for what SPIR-V forbids, but some release of `spirv-val` lets pass.
const UNCHECKED_BY_THE_ORACLE: &[&str] = &[
    // The bytes after a string's terminator are 0 too (2.2.1).
    "has a string with no terminator",
    // A variable of the class `Image`, which holds only texels (3.7).
    "which is not a type of data",
    // OpGroupNonUniformIAdd and its kin: only a clustered reduction has a size, a power of 2.
    "cannot have the cluster size",
    "has a group operation or cluster size that does not suit it",
    // SPV_AMD_shader_explicit_vertex_parameter: the operand is a pointer to an input.
    "`interpolate_at_vertex` cannot give",
    // OpReadClockKHR: the scope is a subgroup or the device.
    "`read_clock_khr` cannot have the scope",
    // SPV_KHR_subgroup_vote: the predicate is a Boolean.
    "`subgroup_all_khr` cannot give",
    "`subgroup_any_khr` cannot give",
    // A loop's header dominates its continue target (2.11.1).
    "a continue target is shared, or is not dominated",
    // Uniform memory is read-only (3.7).
    "a store writes to `ubo` memory",
    "an atomic operation acts on",
    // Memory Semantics <id> (3.25) lists the bits.
    "have a bit with no meaning",
    // OpConstantComposite: each part has the type of its place, which older releases do not check.
    "has parts that do not fit its type",
    // OpSpecConstantOp: the operands suit the operation, which older releases do not check.
    "`OpSpecConstantOp` has operands that do not fit",
    // The built-in is a vector of three integers.
    "is a `WorkgroupSize` that is not three integers",
    // OpImageSampleExplicitLod: there is a `Lod` or a `Grad`.
    "has a level of detail that does not suit it",
    // OpSwitch: no two literals are equal.
    "two cases of a switch have the same value",
];

/// `spirv-val` takes exponential time over structs that double at each level. It then has no verdict.
const MOST_SECONDS: &str = "5";
const TIMED_OUT: &str = "(exit status: 124)";

/// Whether `log` is from a release of `spirv-val` that does not know what an extension allows.
fn is_known_to_be_wrong(log: &str, module: &[u8], is_for_vulkan: bool) -> bool {
    const HALF_FLOAT: &[u8] = b"SPV_AMD_gpu_shader_half_float";
    let interpolates_halves = log.contains("GLSL.std.450 InterpolateAt")
        && log.contains("to be a 32-bit float")
        && module.windows(HALF_FLOAT.len()).any(|bytes| bytes == HALF_FLOAT);
    // ARB_gl_spirv has loose uniforms of type `bool`.
    let has_loose_bool =
        log.contains("If OpTypeBool is stored") && log.contains(" UniformConstant\n");
    interpolates_halves || has_loose_bool && !is_for_vulkan
}

/// Keeps a long run within its cap on memory.
const MOST_VERDICTS: usize = 200_000;

/// What `spirv-val` has said, by the hash of the module.
static VERDICTS: Mutex<BTreeMap<u64, Result<(), String>>> = Mutex::new(BTreeMap::new());

fn run_validator(module: &[u8], environment: &str) -> Result<(), String> {
    let mut child = Command::new("timeout")
        .args([MOST_SECONDS, "spirv-val", "--target-env", environment, "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .expect("`timeout` runs");
    child.stdin.take().unwrap().write_all(module).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_ne!(output.status.code(), Some(127), "`spirv-val` (Debian: spirv-tools) is missing");
    let log = || format!("{} ({})", String::from_utf8_lossy(&output.stderr), output.status);
    output.status.success().then_some(()).ok_or_else(log)
}

/// Validates `module` by the rules of its own version.
pub fn validate(module: &[u8]) -> Result<(), String> {
    validate_for(module, None)
}

fn validate_for(module: &[u8], environment: Option<&str>) -> Result<(), String> {
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((module, environment));
    let known = VERDICTS.lock().unwrap().get(&hash).cloned();
    known.unwrap_or_else(|| {
        let minor = module
            .get(4..8)
            .map_or(0, |word| u32::from_ne_bytes(word.try_into().unwrap()) >> 8 & 0xFF);
        let verdict =
            run_validator(module, environment.unwrap_or(&format!("spv1.{}", minor.min(6))));
        let mut verdicts = VERDICTS.lock().unwrap();
        if verdicts.len() < MOST_VERDICTS {
            verdicts.insert(hash, verdict.clone());
        }
        verdict
    })
}

/// How many different modules have been validated.
pub fn validated() -> usize {
    VERDICTS.lock().unwrap().len()
}

/// What glspv writes is valid.
pub fn check_output(words: &[u32]) {
    check_output_for(words, None)
}

/// What it writes for Vulkan is valid there.
pub fn check_vulkan_output(words: &[u32]) {
    check_output_for(words, Some("vulkan1.3"))
}

fn check_output_for(words: &[u32], environment: Option<&str>) {
    // `spirv-val` takes minutes over the deepest nests of loops that glspv allows.
    const LOOP_MERGE: u32 = 4 << 16 | 246;
    if words.iter().filter(|&&word| word == LOOP_MERGE).count() > 200 {
        return;
    }
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
    if let Err(log) = validate_for(&bytes, environment)
        && !log.ends_with(TIMED_OUT)
        && !is_known_to_be_wrong(&log, &bytes, environment.is_some())
    {
        panic!("glspv wrote what spirv-val refuses: {log}");
    }
}

/// A valid module is refused only for a GL rule, a limit or a named feature.
pub fn check_refusal(module: &[u8], errors: &Diagnostics) {
    let error = &errors[0];
    let blames_spirv =
        matches!(error.code, Code::Malformed | Code::InvalidCode) && error.rule.is_none();
    let is_unchecked = UNCHECKED_BY_THE_ORACLE.iter().any(|part| error.message.contains(part));
    if blames_spirv && !is_unchecked && is_sampled(&error.message) {
        assert!(
            validate(module).is_err(),
            "glspv refused what spirv-val accepts: {}",
            error.message
        );
    }
}

/// Most inputs are refused, and a process for each would take all the time. So a message, but for
/// its numbers, is checked the first 64 times, and after that ever more rarely.
fn is_sampled(message: &str) -> bool {
    static COUNTS: Mutex<BTreeMap<String, u64>> = Mutex::new(BTreeMap::new());
    let mut counts = COUNTS.lock().unwrap();
    let count = counts.entry(message.replace(|c: char| c.is_ascii_digit(), "")).or_default();
    *count += 1;
    *count <= 64 || count.isqrt().pow(2) == *count
}
