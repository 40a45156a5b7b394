#![no_main]

glspv_fuzz::target!(glspv_fuzz::program_binary::exercise);
