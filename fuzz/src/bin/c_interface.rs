#![no_main]

glspv_fuzz::target!(glspv_fuzz::c_interface::exercise);
