//! `cargo run --example desktop`, in a window under Xvfb and without a display.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Cursor};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask, ImageFormat,
};

fn cargo(verb: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args([verb, "--quiet", "--locked", "--example", "desktop"]);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

#[derive(PartialEq)]
struct Picture {
    width: usize,
    /// Red, green and blue, top row first.
    pixels: Vec<[i32; 3]>,
}

impl Picture {
    /// The pixel at these hundredths of the width and the height.
    fn at(&self, x: usize, y: usize) -> [i32; 3] {
        let height = self.pixels.len() / self.width;
        self.pixels[y * height / 100 * self.width + x * self.width / 100]
    }

    /// What every frame shows, or the first thing that this one lacks.
    fn lack(&self) -> Option<&'static str> {
        let has = |wanted: fn([i32; 3]) -> bool| {
            self.pixels.iter().filter(|&&pixel| wanted(pixel)).count() > self.pixels.len() / 2000
        };
        let ([top_red, _, top_blue], [red, _, blue]) = (self.at(2, 0), self.at(2, 26));
        let checks = [
            (
                "a sky that is warmer at the horizon",
                red > blue + 30 && red - blue > top_red - top_blue + 15,
            ),
            ("a green ball", has(|[r, g, b]| g > r + 40 && g > b + 40)),
            ("a blue ball", has(|[r, g, b]| b > r + 50 && b > g + 50)),
            ("a red ball", has(|[r, g, b]| r > 2 * g && r > 2 * b && r > 100)),
            ("a dark floor", self.at(2, 98).iter().all(|value| (20..150).contains(value))),
        ];
        checks.into_iter().find(|check| !check.1).map(|check| check.0)
    }
}

#[test]
fn without_a_display_it_writes_a_png() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.png");
    assert!(cargo("run").arg(&path).status().unwrap().success());
    let mut file =
        png::Decoder::new(Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; file.output_buffer_size().unwrap()];
    let width = file.next_frame(&mut bytes).unwrap().width as usize;
    let pixels = bytes.as_chunks().0.iter().map(|pixel: &[u8; 3]| pixel.map(i32::from)).collect();
    let picture = Picture { width, pixels };
    assert_eq!(picture.lack(), None);
    // The first, fourth and tenth elements of the storage buffer, where the camera matrix puts them.
    let ([r, g, b], green, lamp) = (picture.at(50, 77), picture.at(72, 46), picture.at(69, 61));
    assert!(r > 2 * g && r > 2 * b, "the red ball is in front: {:?}", [r, g, b]);
    assert!(green[1] > green[0] + 30, "the green ball is in the air on the right: {green:?}");
    assert!(lamp[0] > 250 && lamp[2] < 220, "the warm lamp is on the right: {lamp:?}");
}

/// A process that is ended with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        match attempt() {
            Some(found) => return found,
            None => assert!(start.elapsed() < Duration::from_secs(60), "waited in vain for {what}"),
        }
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn with_a_display_it_animates_a_window_until_that_is_closed() {
    assert!(cargo("build").status().unwrap().success());
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1024x768x24"]);
    let mut server =
        Running(server.stdout(Stdio::piped()).spawn().expect("no Xvfb (Debian: xvfb)"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let display = format!(":{number}");
    let (x, screen) = x11rb::connect(Some(&display)).unwrap();
    let root = x.setup().roots[screen].root;

    let mut example = Running(cargo("run").env("DISPLAY", &display).spawn().unwrap());
    let window =
        wait_for("a window", || x.query_tree(root).unwrap().reply().unwrap().children.pop());
    let frame = |width: u16, height| {
        let image = x.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, width, height, !0);
        let bytes = image.unwrap().reply().ok()?.data;
        let pixels = bytes.as_chunks().0.iter().map(|&[b, g, r, _]| [r, g, b].map(i32::from));
        Some(Picture { width: width.into(), pixels: pixels.collect() })
            .filter(|frame| frame.lack().is_none())
    };
    let first = wait_for("the scene", || frame(960, 600));
    wait_for("another frame", || frame(960, 600).filter(|frame| *frame != first));
    x.configure_window(window, &ConfigureWindowAux::new().width(400).height(240)).unwrap();
    wait_for("the whole scene in a smaller window", || frame(400, 240));

    // This is what a window manager sends for the close button.
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let close = [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0];
    let close = ClientMessageEvent::new(32, window, atom("WM_PROTOCOLS"), close);
    x.send_event(false, window, EventMask::NO_EVENT, close).unwrap().check().unwrap();
    assert!(wait_for("the end", || example.0.try_wait().unwrap()).success());
}
