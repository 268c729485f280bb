#![no_main]

enfilade_fuzz::target!(checker);
