//! Compute shaders in assembly, without the lines that all of them need.

/// Completes `text`, whose sections are divided by lines of `; ---`: capabilities and extensions,
/// decorations, declarations, and functions. `main` is the entry point, with one invocation.
///
/// It is given `%data`, a storage block of `uint`s at binding 0; `%at`, the type of a pointer to one
/// of those; `%void`, `%action`, `%bool`, `%uint`, and the constants `%u0` to `%u4`. A line
/// `; lists: IDS` names more variables for the entry point.
pub fn compute(text: &str) -> String {
    let [needs, decorations, declarations, functions] =
        text.split("; ---\n").collect::<Vec<_>>()[..]
    else {
        panic!("not four sections:\n{text}")
    };
    let listed = if text.contains("spirv-as: spv1.4") { "%data" } else { "" };
    let more = text.lines().find_map(|line| line.strip_prefix("; lists: ")).unwrap_or("");
    let constants: String = (0..5).map(|n| format!("%u{n} = OpConstant %uint {n}\n")).collect();
    format!(
        r#"OpCapability Shader
        {needs}
        OpExtension "SPV_KHR_storage_buffer_storage_class"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" {listed} {more}
        OpExecutionMode %main LocalSize 1 1 1
        OpName %data "data"
        OpDecorate %words ArrayStride 4
        OpDecorate %Data Block
        OpMemberDecorate %Data 0 Offset 0
        OpDecorate %data Binding 0
        {decorations}
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        {constants}
        %words = OpTypeRuntimeArray %uint
        %Data = OpTypeStruct %words
        %to_data = OpTypePointer StorageBuffer %Data
        %at = OpTypePointer StorageBuffer %uint
        %data = OpVariable %to_data StorageBuffer
        {declarations}
        {functions}"#
    )
}
