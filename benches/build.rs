//! Builds the shims around SPIRV-Cross and SPIRV-Tools, and links the system's libraries.
//!
//! `SPIRV_TOOLS=PREFIX` takes the shared libraries of another SPIRV-Tools from under that folder.

fn main() {
    let shims = ["src/bin/compare/spirv_cross.cpp", "src/spirv_tools.cpp"];
    shims.iter().for_each(|shim| println!("cargo::rerun-if-changed={shim}"));
    println!("cargo::rerun-if-env-changed=SPIRV_TOOLS");
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").define("NDEBUG", None).files(shims);
    if let Ok(prefix) = std::env::var("SPIRV_TOOLS") {
        build.include(format!("{prefix}/include"));
        println!("cargo::rustc-link-search={prefix}/lib");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{prefix}/lib");
    }
    build.compile("shims");
    for library in
        ["spirv-cross-glsl", "spirv-cross-core", "SPIRV-Tools-opt", "SPIRV-Tools", "stdc++"]
    {
        println!("cargo::rustc-link-lib={library}");
    }
}
