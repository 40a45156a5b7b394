//! A window with a GL context, redrawn until it is closed.

use crate::Result;
use crate::renderer::Renderer;
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use std::num::NonZero;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowId};

pub fn run(events: EventLoop<()>, size: [u32; 2]) -> Result<()> {
    let mut viewer = Viewer::open(&events, size)?;
    events.run_app(&mut viewer)?;
    viewer.outcome
}

/// Its fields are dropped in this order, so the window outlives what draws in it.
struct Viewer {
    renderer: Renderer,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    window: Window,
    start: Instant,
    outcome: Result<()>,
}

impl Viewer {
    fn open(events: &EventLoop<()>, size: [u32; 2]) -> Result<Viewer> {
        let attributes = Window::default_attributes()
            .with_title("glspv")
            .with_inner_size(PhysicalSize::<u32>::from(size));
        let (window, config) =
            DisplayBuilder::new().with_window_attributes(Some(attributes)).build(
                events,
                ConfigTemplateBuilder::new().with_api(glutin::config::Api::OPENGL),
                |mut configs| configs.next().expect("the display has no OpenGL configuration"),
            )?;
        let (window, display) = (window.ok_or("no window")?, config.display());
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(4, 5))))
            .build(Some(window.window_handle()?.as_raw()));
        // SAFETY: the window outlives the surface and the context, which stays current.
        unsafe {
            let surface = window.build_surface_attributes(Default::default())?;
            let surface = display.create_window_surface(&config, &surface)?;
            let context = display.create_context(&config, &attributes)?.make_current(&surface)?;
            // Without vertical sync it merely draws more often.
            _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZero::<u32>::MIN));
            let renderer = Renderer::new(|name| display.get_proc_address(name))?;
            Ok(Viewer {
                renderer,
                surface,
                context,
                window,
                start: Instant::now(),
                outcome: Ok(()),
            })
        }
    }

    fn draw(&self) -> Result<()> {
        self.renderer.draw(self.window.inner_size().into(), self.start.elapsed().as_secs_f32())?;
        self.window.request_redraw();
        Ok(self.surface.swap_buffers(&self.context)?)
    }
}

impl ApplicationHandler for Viewer {
    fn resumed(&mut self, _: &ActiveEventLoop) {
        self.window.request_redraw();
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => self.window.resize_surface(&self.surface, &self.context),
            WindowEvent::RedrawRequested => {
                if let Err(error) = self.draw() {
                    self.outcome = Err(error);
                    events.exit();
                }
            }
            _ => {}
        }
    }
}
