//! Target files: RON that states what differs from a built-in target.

use super::{DescriptorIndexing, Limit, Target};
use crate::ceiling;
use crate::ron_file::{self, RonError};
use serde::de::{self, Deserializer, MapAccess};
use serde::ser::{SerializeStruct, Serializer};
use serde::{Deserialize, Serialize};
use spirv::Capability;
use std::borrow::Cow;
use std::collections::BTreeMap;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Target", default, deny_unknown_fields)]
struct File {
    #[serde(skip_serializing)]
    base: Base,
    name: Option<String>,
    spirv_version: Option<Version>,
    vulkan: Option<bool>,
    bool_uniforms: Option<bool>,
    interpolation_on_any_varying: Option<bool>,
    shared_initializers: Option<bool>,
    describes_driver: Option<bool>,
    worst_case_counting: Option<bool>,
    portability_warnings: Option<bool>,
    descriptor_indexing: Groups,
    capabilities: Option<List<CapabilityName>>,
    #[serde(skip_serializing)]
    add_capabilities: List<CapabilityName>,
    #[serde(skip_serializing)]
    remove_capabilities: List<CapabilityName>,
    extensions: Option<List<Cow<'static, str>>>,
    #[serde(skip_serializing)]
    add_extensions: List<Cow<'static, str>>,
    #[serde(skip_serializing)]
    remove_extensions: List<Cow<'static, str>>,
    limits: StatedLimits,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Groups {
    non_uniform: Option<bool>,
    dynamic_indexing: Option<bool>,
    non_uniform_indexing: Option<bool>,
    runtime_arrays: Option<bool>,
}

/// Capabilities or extensions. Each is held against each of another list, or of a module.
#[derive(Deserialize)]
#[serde(try_from = "Vec<T>")]
struct List<T>(Vec<T>);

impl<T: Serialize> Serialize for List<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        List(Vec::new())
    }
}

impl<T> TryFrom<Vec<T>> for List<T> {
    type Error = String;

    fn try_from(list: Vec<T>) -> Result<Self, String> {
        ceiling::TARGET_LIST.check(list.len() as u64).map_err(|fault| fault.message)?;
        Ok(List(list))
    }
}

#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
struct Base(Target);

impl TryFrom<String> for Base {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let known = Target::BUILT_IN.join(", ");
        Target::built_in(&name)
            .map(Base)
            .ok_or(format!("`{name}` is not a built-in target ({known})"))
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct CapabilityName(Capability);

impl TryFrom<String> for CapabilityName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
            .map(CapabilityName)
            .map_err(|()| format!("`{name}` is not a SPIR-V capability"))
    }
}

impl From<CapabilityName> for String {
    fn from(name: CapabilityName) -> String {
        format!("{:?}", name.0)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "(u8, u8)", into = "(u8, u8)")]
struct Version((u8, u8));

impl TryFrom<(u8, u8)> for Version {
    type Error = &'static str;

    fn try_from(version: (u8, u8)) -> Result<Self, Self::Error> {
        matches!(version, (1, ..=6))
            .then_some(Version(version))
            .ok_or("SPIR-V versions go from 1.0 to 1.6")
    }
}

impl From<Version> for (u8, u8) {
    fn from(version: Version) -> (u8, u8) {
        version.0
    }
}

/// The limits that a file states. They are written as a struct, without quotes around the keys.
#[derive(Default)]
struct StatedLimits(BTreeMap<Limit, u32>);

impl Serialize for StatedLimits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Limits", self.0.len())?;
        self.0.iter().try_for_each(|(limit, value)| fields.serialize_field(limit.name(), value))?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for StatedLimits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Limits", &Limit::NAMES, StatedLimits::default())
    }
}

impl<'de> de::Visitor<'de> for StatedLimits {
    type Value = StatedLimits;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("limits, such as `(max_draw_buffers: 8)`")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(limit) = map.next_key::<Limit>()? {
            if self.0.insert(limit, map.next_value()?).is_some() {
                return Err(de::Error::duplicate_field(limit.name()));
            }
        }
        Ok(self)
    }
}

fn edited<T: PartialEq>(List(mut list): List<T>, added: List<T>, removed: &List<T>) -> Vec<T> {
    list.extend(added.0);
    list.retain(|item| !removed.0.contains(item));
    list
}

fn capability_names(target: &Target) -> List<CapabilityName> {
    List(target.capabilities.iter().copied().map(CapabilityName).collect())
}

impl Target {
    /// Reads the text of a target file.
    pub fn from_ron(text: &str) -> Result<Target, RonError> {
        let file: File = ron_file::parse(text)?;
        let Base(mut base) = file.base;
        // Without a value of its own, this limit must not undo a stated one on the same components.
        if let Some(&outputs) = file.limits.0.get(&Limit::VertexOutputComponents) {
            base.limits[Limit::VaryingComponents] = outputs;
        }
        file.limits.0.into_iter().for_each(|(limit, value)| base.limits[limit] = value);
        let capabilities = file.capabilities.unwrap_or_else(|| capability_names(&base));
        let capabilities = edited(capabilities, file.add_capabilities, &file.remove_capabilities);
        let extensions = file.extensions.unwrap_or_else(|| List(base.extensions.to_vec()));
        let (stated, groups) = (file.descriptor_indexing, base.descriptor_indexing);
        Ok(Target {
            name: file.name.unwrap_or_else(|| format!("{}, modified", base.name)).into(),
            spirv_version: file.spirv_version.map_or(base.spirv_version, Into::into),
            vulkan: file.vulkan.unwrap_or(base.vulkan),
            bool_uniforms: file.bool_uniforms.unwrap_or(base.bool_uniforms),
            interpolation_on_any_varying: file
                .interpolation_on_any_varying
                .unwrap_or(base.interpolation_on_any_varying),
            shared_initializers: file.shared_initializers.unwrap_or(base.shared_initializers),
            describes_driver: file.describes_driver.unwrap_or(base.describes_driver),
            worst_case_counting: file.worst_case_counting.unwrap_or(base.worst_case_counting),
            // A file says which driver is meant, so what others take matters only on request.
            portability_warnings: file.portability_warnings.unwrap_or(false),
            limits_only_warn: false,
            descriptor_indexing: DescriptorIndexing {
                non_uniform: stated.non_uniform.unwrap_or(groups.non_uniform),
                dynamic_indexing: stated.dynamic_indexing.unwrap_or(groups.dynamic_indexing),
                non_uniform_indexing: stated
                    .non_uniform_indexing
                    .unwrap_or(groups.non_uniform_indexing),
                runtime_arrays: stated.runtime_arrays.unwrap_or(groups.runtime_arrays),
            },
            capabilities: capabilities.into_iter().map(|name| name.0).collect(),
            extensions: edited(extensions, file.add_extensions, &file.remove_extensions).into(),
            limits: base.limits,
        })
    }

    /// The text of a target file that states everything.
    pub fn to_ron(&self) -> String {
        let groups = self.descriptor_indexing;
        let file = File {
            name: Some(self.name.to_string()),
            spirv_version: Some(Version(self.spirv_version)),
            vulkan: Some(self.vulkan),
            bool_uniforms: Some(self.bool_uniforms),
            interpolation_on_any_varying: Some(self.interpolation_on_any_varying),
            shared_initializers: Some(self.shared_initializers),
            describes_driver: Some(self.describes_driver),
            worst_case_counting: Some(self.worst_case_counting),
            portability_warnings: Some(self.portability_warnings),
            descriptor_indexing: Groups {
                non_uniform: Some(groups.non_uniform),
                dynamic_indexing: Some(groups.dynamic_indexing),
                non_uniform_indexing: Some(groups.non_uniform_indexing),
                runtime_arrays: Some(groups.runtime_arrays),
            },
            capabilities: Some(capability_names(self)),
            extensions: Some(List(self.extensions.to_vec())),
            limits: StatedLimits(Limit::ALL.map(|limit| (limit, self.limits[limit])).into()),
            ..File::default()
        };
        let text = ron_file::options().to_string_pretty(&file, Default::default());
        text.expect("a target holds only strings, numbers and booleans") + "\n"
    }
}
