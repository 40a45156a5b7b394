//! A core-profile GL context on an EGL device, with no display and no surface.

use crate::egl::{Display, Surfaceless, displays};
use crate::error::DriverError;
use glow::HasContext;
use std::ffi::{CStr, c_char, c_void};

/// Why there is no context.
#[derive(Clone, Debug, thiserror::Error)]
#[error("no OpenGL context with GL_ARB_gl_spirv: {0}")]
pub struct NoContext(String);

macro_rules! functions {
    ($($field:ident $name:literal ($($argument:ty),*);)*) => {
        /// The GL functions that glow lacks.
        #[derive(Debug)]
        pub(crate) struct Functions {
            $(pub $field: unsafe extern "system" fn($($argument),*),)*
        }

        impl Functions {
            fn load(egl: &Surfaceless) -> Result<Functions, String> {
                Ok(Functions {
                    $($field: {
                        type Function = Option<unsafe extern "system" fn($($argument),*)>;
                        let address = egl.proc_address($name);
                        // SAFETY: this is the function's signature in gl.xml, and null is `None`.
                        unsafe { std::mem::transmute::<*const c_void, Function>(address) }
                            .ok_or(format!("the driver lacks {:?}", $name))?
                    },)*
                })
            }
        }
    };
}

functions! {
    shader_binary c"glShaderBinary" (i32, *const u32, u32, *const c_void, i32);
    specialize_shader c"glSpecializeShaderARB" (u32, *const c_char, u32, *const u32, *const u32);
    clip_control c"glClipControl" (u32, u32);
    point_parameter c"glPointParameteri" (u32, i32);
    program_parameter c"glProgramParameteri" (u32, u32, i32);
    get_program c"glGetProgramiv" (u32, u32, *mut i32);
    get_interface c"glGetProgramInterfaceiv" (u32, u32, u32, *mut i32);
    get_resource c"glGetProgramResourceiv" (u32, u32, u32, i32, *const u32, i32, *mut i32, *mut i32);
    get_resource_name c"glGetProgramResourceName" (u32, u32, u32, i32, *mut i32, *mut c_char);
    get_uniform c"glGetnUniformdvARB" (u32, i32, i32, *mut f64);
}

/// A GL context that belongs to the thread that made it. Any number can exist at once.
#[derive(Debug)]
pub struct Context {
    gl: glow::Context,
    functions: Functions,
    egl: Surfaceless,
}

impl Context {
    /// Opens the first EGL device that has OpenGL 4.5 and `GL_ARB_gl_spirv`, loading libEGL.
    pub fn new() -> Result<Context, NoContext> {
        let mut reasons = Vec::new();
        for display in displays().map_err(NoContext)? {
            match Context::on(display) {
                Ok(context) => return Ok(context),
                Err(reason) => reasons.push(reason.to_string()),
            }
        }
        Err(NoContext(format!("{} (Debian: libegl-mesa0, libgl1-mesa-dri)", reasons.join("; "))))
    }

    /// Opens the device with this index in EGL's list. The error names every device.
    pub fn on_device(index: usize) -> Result<Context, NoContext> {
        let displays = displays().map_err(NoContext)?;
        if let Some(Ok(context)) = displays.get(index).map(Context::on) {
            return Ok(context);
        }
        let describe = |(index, display)| match Context::on(display) {
            Ok(context) => format!("device {index} is {}", context.driver()),
            Err(reason) => format!("device {index} cannot be used: {reason}"),
        };
        let devices: Vec<_> = displays.iter().enumerate().map(describe).collect();
        Err(NoContext(format!("device {index} was asked for; {}", devices.join("; "))))
    }

    fn on(display: &Result<Display, String>) -> Result<Context, Box<dyn std::error::Error>> {
        let egl = Surfaceless::new(display.as_ref().map_err(String::as_str)?)?;
        // SAFETY: the context is current, and the addresses are its display's.
        let gl = unsafe { glow::Context::from_loader_function_cstr(|name| egl.proc_address(name)) };
        if !gl.supported_extensions().contains("GL_ARB_gl_spirv") {
            return Err("the driver lacks the extension".into());
        }
        Ok(Context { gl, functions: Functions::load(&egl)?, egl })
    }

    /// Makes this the thread's current context, and gives its functions.
    ///
    /// # Panics
    /// If EGL has lost the context.
    pub fn gl(&self) -> &glow::Context {
        self.egl.make_current();
        &self.gl
    }

    pub(crate) fn functions(&self) -> &Functions {
        self.gl();
        &self.functions
    }

    /// What `eglGetProcAddress` gives.
    pub fn proc_address(&self, name: &CStr) -> *const c_void {
        self.egl.proc_address(name)
    }

    /// The driver's renderer and version strings.
    pub fn driver(&self) -> String {
        // SAFETY: the context is current, and both enums name strings.
        let text = |name| unsafe { self.gl().get_parameter_string(name) };
        format!("{}, OpenGL {}", text(glow::RENDERER), text(glow::VERSION))
    }

    /// Whether the driver lists this GL extension.
    pub fn has_extension(&self, name: &str) -> bool {
        self.gl.supported_extensions().contains(name)
    }

    /// `value`, unless GL has raised an error.
    pub(crate) fn checked<T>(&self, value: T) -> Result<T, DriverError> {
        self.take_error().map_or(Ok(value), |error| Err(DriverError::Call(error)))
    }

    /// Takes GL's error flag.
    pub(crate) fn take_error(&self) -> Option<u32> {
        // SAFETY: the context is current.
        Some(unsafe { self.gl().get_error() }).filter(|&error| error != glow::NO_ERROR)
    }
}
