#![no_main]

glspv_fuzz::target!(glspv_fuzz::exercise::vulkan);
