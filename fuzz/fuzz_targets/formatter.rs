#![no_main]

enfilade_fuzz::target!(formatter);
