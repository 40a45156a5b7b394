//! The programs of `tests/c`.

use crate::support::{repository, seeds};
use crate::tools::{On, build, command, run, valgrind};

#[test]
fn the_interface_works_without_gl() {
    let version = run(&mut valgrind(On::Mesa, &build("interface")));
    assert_eq!(version.trim(), env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_back_end_reads_a_link_and_its_uniform_store() {
    run(&mut valgrind(On::Mesa, &build("store")));
}

#[test]
fn pipelines_get_the_driver_s_verdicts() {
    let pipeline = build("pipeline");
    run(&mut valgrind(On::Mesa, &pipeline));
    run(command(On::Mesa, &pipeline).arg("driver"));
}

#[test]
fn an_unmodified_application_draws_through_the_driver() {
    let application = build("application");
    run(&mut valgrind(On::Driver, &application));
    run(command(On::Driver, &application).env("GLSPV_FLAT_BLOCKS", "1"));
    run(command(On::Driver, &application).env("GLSPV_OPTIMIZE", "0"));

    let without_names = command(On::Driver, &application).env("GLSPV_NAMES", "0").output();
    for output in [without_names, command(On::Mesa, &application).output()] {
        let stderr = String::from_utf8(output.unwrap().stderr).unwrap();
        assert!(stderr.contains("member != GL_INVALID_INDEX"), "{stderr}");
    }
}

#[test]
fn random_calls_agree_with_mesa_and_with_the_driver() {
    let (sequences, end) = (build("sequences"), seeds(12).end.to_string());
    for (on, name) in [(On::Mesa, "mesa"), (On::Driver, "driver")] {
        print!(
            "{}",
            run(command(on, &sequences).args([name, &end, "1500"]).env("GLSPV_NAMES", "0"))
        );
    }
    run(valgrind(On::Driver, &sequences).args(["driver", "1", "200"]).env("GLSPV_NAMES", "0"));
}

#[test]
fn random_uniforms_pipelines_and_binaries_agree_with_glsl_and_with_the_driver() {
    let (model, end) = (build("model"), seeds(6).end.to_string());
    // Mesa has program binaries only while its cache is on.
    let cache = tempfile::tempdir().unwrap();
    for (on, name) in [(On::Mesa, "mesa"), (On::Driver, "driver")] {
        let mut model = command(on, &model);
        model.args([name, &end, "1500"]).arg(repository("tests/shaders"));
        model.env("MESA_SHADER_CACHE_DISABLE", "false").env("MESA_SHADER_CACHE_DIR", cache.path());
        print!("{}", run(&mut model));
    }
}
