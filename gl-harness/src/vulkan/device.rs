//! A device that has only the features which a layout asks for, so that validation misses none.

use super::features::Features;
use super::layout::Needs;
use super::{Result, VulkanError};
use ash::vk;
use std::cell::RefCell;
use std::ffi::{CString, c_void};
use std::sync::LazyLock;

thread_local! {
    /// The layer reports on the thread that made the call.
    static MESSAGES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

unsafe extern "system" fn note(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, whose message is terminated.
    let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default();
    MESSAGES.with_borrow_mut(|messages| messages.push(message.to_string_lossy().into()));
    vk::FALSE
}

/// `result`, unless the validation layer has said anything since the last call.
pub(super) fn validated<T>(result: Result<T>) -> Result<T> {
    let messages = MESSAGES.take();
    if messages.is_empty() { result } else { Err(VulkanError::Validation(messages)) }
}

/// It lasts as long as the process.
struct Instance {
    _library: ash::Entry,
    functions: ash::Instance,
    physical: vk::PhysicalDevice,
}

static INSTANCE: LazyLock<std::result::Result<Instance, String>> =
    LazyLock::new(|| Instance::new().map_err(|error| error.to_string()));

impl Instance {
    /// Takes lavapipe if it is there, and else the first device.
    fn new() -> std::result::Result<Instance, Box<dyn std::error::Error>> {
        use vk::{
            DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
        };
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let (layers, extensions) =
            ([c"VK_LAYER_KHRONOS_validation".as_ptr()], [vk::EXT_DEBUG_UTILS_NAME.as_ptr()]);
        let info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_layer_names(&layers)
            .enabled_extension_names(&extensions);
        let messenger = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(note));
        // SAFETY: the library is the system's Vulkan loader, and each info outlives its call.
        unsafe {
            let library = ash::Entry::load()?;
            let functions = library.create_instance(&info, None)?;
            ash::ext::debug_utils::Instance::new(&library, &functions)
                .create_debug_utils_messenger(&messenger, None)?;
            let physical = functions.enumerate_physical_devices()?.into_iter().min_by_key(|&it| {
                functions.get_physical_device_properties(it).device_type
                    != vk::PhysicalDeviceType::CPU
            });
            Ok(Instance { _library: library, functions, physical: physical.ok_or("no device")? })
        }
    }
}

type Destructor = Box<dyn FnOnce(&ash::Device)>;

/// A device with one queue, of its first family. It destroys the objects that it has been given.
pub(super) struct Device {
    pub functions: ash::Device,
    pub capture: ash::ext::transform_feedback::DeviceFn,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    destructors: RefCell<Vec<Destructor>>,
}

impl Device {
    pub fn new(needs: &Needs) -> Result<Device> {
        let Instance { functions: instance, physical, .. } =
            INSTANCE.as_ref().map_err(|reason| VulkanError::Unavailable(reason.clone()))?;
        let mut features = Features::default();
        let names = needs.features.iter().map(String::as_str);
        names
            .chain(["dynamicRendering", "largePoints"])
            .try_for_each(|name| features.enable(name))?;
        let extensions: Vec<_> =
            needs.extensions.iter().flat_map(|name| CString::new(&**name)).collect();
        let pointers: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&pointers)
            .enabled_features(&features.core)
            .push_next(&mut features.v1_1)
            .push_next(&mut features.v1_2)
            .push_next(&mut features.v1_3);
        if extensions.iter().any(|name| **name == *vk::EXT_TRANSFORM_FEEDBACK_NAME) {
            info = info.push_next(&mut features.capture);
        }
        // SAFETY: the physical device is the instance's, and the info outlives the call.
        unsafe {
            let functions = instance.create_device(*physical, &info, None)?;
            let capture =
                ash::ext::transform_feedback::Device::new(instance, &functions).fp().clone();
            let memory = instance.get_physical_device_memory_properties(*physical);
            Ok(Device { functions, capture, memory, destructors: RefCell::default() })
        }
    }

    /// Keeps a new object until the device is dropped.
    pub fn own<T: Copy + 'static>(
        &self,
        created: ash::prelude::VkResult<T>,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>),
    ) -> Result<T> {
        let object = created?;
        // SAFETY: the object is the device's own, and the device is idle by then.
        let destructor = move |device: &ash::Device| unsafe { destroy(device, object, None) };
        self.destructors.borrow_mut().push(Box::new(destructor));
        Ok(object)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: each object is destroyed once, after those that were made from it.
        unsafe {
            _ = self.functions.device_wait_idle();
            self.destructors.take().into_iter().rev().for_each(|destroy| destroy(&self.functions));
            self.functions.destroy_device(None);
        }
    }
}
