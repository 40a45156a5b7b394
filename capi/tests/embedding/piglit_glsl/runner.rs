//! Running many tests in one `shader_runner`, which spares the driver's start-up.

use crate::support::repository;
use crate::tools::run;
use std::path::PathBuf;
use std::process::Command;

/// How one test ended.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub passed: bool,
    pub log: String,
}

/// `shader_runner` on one driver.
pub struct Runner {
    settings: Vec<(String, String)>,
}

impl Runner {
    pub fn on_mesa() -> Runner {
        Runner { settings: Vec::new() }
    }

    pub fn on_driver(assigns: bool) -> Runner {
        // The driver's script asks Cargo for a build, so it runs once and its settings are kept.
        let names = ["__EGL_VENDOR_LIBRARY_FILENAMES", "LD_LIBRARY_PATH"];
        let mut script = Command::new(repository("../examples/driver/run"));
        let values = run(script.env("PROFILE", "dev").arg("printenv").args(names));
        let own = [("GLSPV_ASSIGN", if assigns { "1" } else { "0" }), ("GLSPV_NAMES", "1")];
        let settings = names.into_iter().zip(values.lines()).chain(own).chain([("GLSPV_LOG", "1")]);
        Runner { settings: settings.map(|(name, value)| (name.into(), value.into())).collect() }
    }

    /// A test that neither passes nor is skipped among the others is judged by a run of its own.
    pub fn run(&self, tests: &[PathBuf]) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        while outcomes.len() < tests.len() {
            let rest = &tests[outcomes.len()..];
            let logs = if rest.len() > 1 { self.logs(rest) } else { vec![String::new()] };
            for (test, log) in rest.iter().zip(logs) {
                let name = test.file_stem().unwrap().display();
                let ended = |result| log.contains(&format!(r#"{{"{name}" : "{result}"}}"#));
                let (passed, skipped) = (ended("pass"), ended("skip"));
                outcomes.push(if passed || skipped {
                    Outcome { passed, log }
                } else {
                    self.run_alone(test)
                });
            }
        }
        outcomes
    }

    fn run_alone(&self, test: &PathBuf) -> Outcome {
        let (succeeded, log) = self.output(std::slice::from_ref(test), &[]);
        Outcome { passed: succeeded && log.contains(r#"{"result": "pass" }"#), log }
    }

    /// What each test printed, up to the one that ended the process. There is at least one.
    fn logs(&self, tests: &[PathBuf]) -> Vec<String> {
        let (_, text) = self.output(tests, &["-report-subtests"]);
        let logs = text.split_inclusive("\"}}\n").filter(|log| log.contains("PIGLIT TEST:"));
        let mut logs: Vec<_> = logs.map(str::to_owned).collect();
        logs.resize(logs.len().max(1), String::new());
        logs
    }

    fn output(&self, tests: &[PathBuf], flags: &[&str]) -> (bool, String) {
        let output = Command::new("sh")
            .args(["-c", r#"exec timeout 300 "$@" 2>&1"#, "sh"])
            .arg(repository("../scripts/piglit-runner"))
            .args(tests)
            .args(flags)
            .envs([("GALLIVM_PERF", "nopt"), ("LP_NUM_THREADS", "0")])
            .env("MESA_SHADER_CACHE_DISABLE", "true")
            .envs(self.settings.iter().cloned())
            .output()
            .unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        (output.status.success(), format!("{text}{}\n", output.status))
    }
}
