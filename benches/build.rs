//! Builds the shim around SPIRV-Cross, and links the system's static libraries.

fn main() {
    let shim = "src/bin/compare/spirv_cross.cpp";
    println!("cargo::rerun-if-changed={shim}");
    cc::Build::new().cpp(true).std("c++17").define("NDEBUG", None).file(shim).compile("shim");
    for library in ["spirv-cross-glsl", "spirv-cross-core", "stdc++"] {
        println!("cargo::rustc-link-lib={library}");
    }
}
