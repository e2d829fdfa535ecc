# Cross-compiles for a 64-bit Raspberry Pi 4 or 5, with Debian's cross compiler. Give the arm64
# libraries' folder as CMAKE_PREFIX_PATH, as scripts/test-arm does.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
# Anything newer is an illegal instruction on a Pi 4; dotprod is chosen at run time.
set(CMAKE_CXX_FLAGS_INIT -march=armv8-a)
# QEMU_CPU in the environment picks the processor.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
