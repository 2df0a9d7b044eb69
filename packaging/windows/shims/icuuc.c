/* icuuc.def is the whole library. Given no C source, zig would leave the linking to a MinGW that is not installed. */
