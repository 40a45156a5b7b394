//! EGL's devices, and a core-profile context on one that has no window and no surface.

use glutin::api::egl::{context::PossiblyCurrentContext, device::Device};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::prelude::*;
use std::error::Error;
use std::ffi::{CStr, c_void};
use std::sync::LazyLock;

pub(crate) use glutin::api::egl::display::Display;

/// Each device's display, opened once: closing one would end the contexts of other threads.
static DISPLAYS: LazyLock<Result<Vec<Result<Display, String>>, String>> = LazyLock::new(|| {
    let devices =
        Device::query_devices().map_err(|error| format!("cannot list EGL devices: {error}"))?;
    // SAFETY: no native display handle is passed.
    let open = |device| unsafe { Display::with_device(&device, None) };
    Ok(devices.map(|device| open(device).map_err(|error| error.to_string())).collect())
});

/// The display of each device, of which there is at least one.
pub(crate) fn displays() -> Result<&'static [Result<Display, String>], String> {
    let why = |reason| format!("{reason} (Debian: libegl1, libegl-mesa0, libgl1-mesa-dri)");
    match DISPLAYS.as_deref() {
        Ok([]) => Err(why("EGL has no device")),
        Ok(displays) => Ok(displays),
        Err(reason) => Err(why(reason)),
    }
}

#[derive(Debug)]
pub(crate) struct Surfaceless {
    context: PossiblyCurrentContext,
    display: Display,
}

impl Surfaceless {
    /// An OpenGL 4.5 context, which is then current.
    pub fn new(display: &Display) -> Result<Surfaceless, Box<dyn Error>> {
        let template = ConfigTemplateBuilder::new()
            .with_api(Api::OPENGL)
            .with_surface_type(ConfigSurfaceTypes::empty());
        // SAFETY: the template names no native window.
        let config = unsafe { display.find_configs(template.build()) }?.next();
        let config = config.ok_or("the device has no OpenGL configuration")?;
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(4, 5))))
            .with_profile(GlProfile::Core)
            .build(None);
        // SAFETY: the attributes name no native window.
        let context = unsafe { display.create_context(&config, &attributes) }?;
        Ok(Surfaceless { context: context.make_current_surfaceless()?, display: display.clone() })
    }

    pub fn make_current(&self) {
        if !self.context.is_current() {
            self.context.make_current_surfaceless().expect("the GL context is lost");
        }
    }

    pub fn proc_address(&self, name: &CStr) -> *const c_void {
        self.display.get_proc_address(name)
    }
}

impl Drop for Surfaceless {
    fn drop(&mut self) {
        // EGL frees a context only once it is not current. A failure here only leaks it.
        let _ = self.context.make_not_current_in_place();
    }
}
