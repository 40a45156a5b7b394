//! The cases under `../shared/cases/reports`, built by their own commands, with their stated answers.

use crate::support;
use glspv::ProgramInterface::{self, *};
use glspv::query::{Buffer, Report};
use glspv::{Code, Diagnostics, LinkOptions, Module, Program, SpecValue, Stage, Target};
use std::process::Command;

struct Case(tempfile::TempDir);

impl Case {
    fn build(name: &str) -> Case {
        let (source, folder) =
            (support::shared("cases/reports").join(name), tempfile::tempdir().unwrap());
        for file in source.read_dir().unwrap().map(Result::unwrap) {
            std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        let notes = std::fs::read_to_string(source.join("expect.txt")).unwrap();
        let output = Command::new("bash")
            .args(["-c", notes.lines().next().unwrap()])
            .current_dir(&folder)
            .output();
        assert!(output.as_ref().unwrap().status.success(), "{name}: {output:?}");
        Case(folder)
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(format!("{name}.spv"))).unwrap()
    }

    fn link(&self, names: &[&str]) -> Result<Program, Diagnostics> {
        let modules: Vec<_> = names.iter().map(|name| self.bytes(name)).collect();
        let options = LinkOptions::new().with_separable(names.len() == 1);
        support::link_with(&modules, &Target::desktop(), options)
    }

    /// Links the `entries` of one module, with constants set.
    fn specialize(
        &self,
        name: &str,
        entries: &[(Stage, &str)],
        values: &[(u32, u64)],
    ) -> Result<Program, Diagnostics> {
        let module = Module::parse_owned(&self.bytes(name), &Target::desktop())?;
        let values: Vec<_> = values.iter().map(|&(id, bits)| SpecValue { id, bits }).collect();
        let shaders =
            entries.iter().map(|&(stage, entry)| module.specialize(stage, entry, &values));
        glspv::link(
            &shaders.collect::<Result<Vec<_>, _>>()?,
            &Target::desktop(),
            LinkOptions::default(),
        )
    }
}

/// The `properties` of each resource, as text.
fn table(program: &Program, interface: ProgramInterface, properties: &[&str]) -> Vec<String> {
    let report = serde_json::to_value(Report(Ok(program))).unwrap();
    let row = |resource: &serde_json::Value| {
        properties
            .iter()
            .map(|&property| resource[property].to_string().replace('"', ""))
            .collect::<Vec<_>>()
            .join(" ")
    };
    report["resources"][interface.name()].as_array().unwrap().iter().map(row).collect()
}

fn sizes(blocks: &[Buffer]) -> Vec<(u32, u32)> {
    blocks.iter().map(|block| (block.binding, block.data_size)).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn active_resources_and_names() {
    let program = Case::build("active-through-calls").link(&["v", "f"]).unwrap();
    assert_eq!(table(&program, Uniform, &["name", "unit", "referenced_by"]), ["bark 5 [fragment]"]);
    assert_eq!(
        table(&program, ShaderStorageBlock, &["buffer_binding", "referenced_by"]),
        ["0 [fragment]", "1 [fragment]"]
    );

    let case = Case::build("names-kept-or-stripped");
    let [named, stripped] = ["f", "stripped"].map(|fragment| case.link(&["v", fragment]).unwrap());
    for program in [&named, &stripped] {
        let expected = ["FLOAT_VEC4 1 4 -1", "FLOAT 3 7 -1", "FLOAT_VEC3 1 -1 0", "FLOAT 1 -1 12"];
        assert_eq!(
            table(program, Uniform, &["type", "array_size", "location", "offset"]),
            expected
        );
        assert_eq!(sizes(program.uniform_blocks()), [(2, 16)]);
    }
    assert_eq!(table(&named, Uniform, &["name"]), ["wash", "taps[0]", "Haze.hue", "Haze.depth"]);
    assert_eq!(
        (named.location(Uniform, "taps[2]"), named.find(UniformBlock, "Haze")),
        (Some(9), Some(0))
    );
    assert_eq!((stripped.max_name_length(Uniform), stripped.location(Uniform, "wash")), (1, None));

    let case = Case::build("multi-entry-point");
    for (fragment, expected) in [("go", "2 [fragment]"), ("spare", "3 [fragment]")] {
        let program = case
            .specialize("m", &[(Stage::Vertex, "go"), (Stage::Fragment, fragment)], &[])
            .unwrap();
        assert_eq!(
            table(&program, Uniform, &["location", "referenced_by"]),
            ["1 [vertex]", expected]
        );
    }
    for (name, code) in [("spare", Code::EntryStage), ("nope", Code::EntryPoint)] {
        assert!(case.specialize("m", &[(Stage::Vertex, name)], &[]).unwrap_err().has(code));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn layouts() {
    let case = Case::build("newer-spirv-version");
    for program in ["old", "new"].map(|name| case.link(&[name]).unwrap()) {
        assert_eq!(sizes(program.storage_blocks()), [(3, 16)]);
        assert_eq!(table(&program, BufferVariable, &["type", "offset"]), ["UNSIGNED_INT_VEC4 0"]);
        assert_eq!(program.state().compute.unwrap().work_group_size, [4, 1, 1]);
    }
    assert!(Module::parse(&case.bytes("new"), &Target::gl46_min()).unwrap_err().has(Code::Version));

    let program = Case::build("out-of-order-offsets").link(&["v"]).unwrap();
    assert_eq!(program.uniform_blocks()[0].data_size, 80);
    assert_eq!(table(&program, Uniform, &["offset", "matrix_stride"]), ["64 0", "16 16", "4 0"]);

    let program = Case::build("runtime-array-size").link(&["c"]).unwrap();
    assert_eq!(sizes(program.storage_blocks()), [(1, 96), (2, 32)]);
    let properties =
        ["offset", "array_size", "array_stride", "top_level_array_size", "top_level_array_stride"];
    let expected = [
        "0 1 0 1 0",
        "32 1 0 0 64",
        "56 1 0 0 64",
        "60 1 0 0 64",
        "64 1 0 0 64",
        "0 1 0 1 0",
        "16 0 16 1 0",
    ];
    assert_eq!(table(&program, BufferVariable, &properties), expected);

    let program = Case::build("sparse-ids").link(&["c"]).unwrap();
    assert_eq!(sizes(program.storage_blocks()), [(2, 16)]);
    assert_eq!(table(&program, BufferVariable, &["type", "offset"]), ["UNSIGNED_INT 12"]);
}

#[test]
#[ignore = "needs ../shared"]
fn specialization() {
    let (case, vertex) = (Case::build("spec-constant-array"), [(Stage::Vertex, "main")]);
    let answers: [(_, &[_], _, _); 3] = [
        ("v", &[], "5 16 16", 96),
        ("v", &[(5, 4)], "9 16 16", 160),
        ("middle", &[(5, 1)], "1 32 0", 48),
    ];
    for (name, values, last, size) in answers {
        let program = case.specialize(name, &vertex, values).unwrap();
        assert_eq!(
            table(&program, Uniform, &["array_size", "offset", "array_stride"]).last().unwrap(),
            last
        );
        assert_eq!(program.uniform_blocks()[0].data_size, size);
    }
    assert!(case.specialize("middle", &vertex, &[(5, 4)]).unwrap_err().has(Code::LayoutOverlap));

    let (case, compute) = (Case::build("workgroup-size-spec"), [(Stage::Compute, "main")]);
    for (values, expected) in
        [(&[][..], ([2, 3, 1], 16)), (&[(11, 16), (12, 4)], ([16, 3, 4], 128))]
    {
        let state = case.specialize("c", &compute, values).unwrap().state().compute.unwrap();
        assert_eq!((state.work_group_size, state.shared_memory_size), expected);
    }
    assert!(case.specialize("c", &compute, &[(13, 1)]).unwrap_err().has(Code::UnknownConstant));
}

#[test]
#[ignore = "needs ../shared"]
fn refusals() {
    assert!(
        Case::build("auto-locations-collide")
            .link(&["v", "f"])
            .unwrap_err()
            .has(Code::UniformClash)
    );

    let case = Case::build("varying-mismatch");
    for (name, code) in [
        ("moved", Code::InterfaceMissing),
        ("int", Code::InterfaceType),
        ("wide", Code::InterfaceType),
    ] {
        assert!(case.link(&["v", name]).unwrap_err().has(code), "{name}");
    }
    case.link(&["v", "narrow"]).unwrap();

    let case = Case::build("vulkan-flavoured");
    let features = [
        ("index", "VertexIndex"),
        ("index", "InstanceIndex"),
        ("push", "PushConstant"),
        ("set", "`DescriptorSet` 2"),
        ("sampler", "OpTypeSampler"),
    ];
    for (name, feature) in features {
        let errors = case.link(&[name]).unwrap_err();
        assert!(
            errors.has(Code::VulkanFeature) && errors.to_string().contains(feature),
            "{errors}"
        );
    }
}
