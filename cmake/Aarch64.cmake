# Toolchain for building the NEON kernels on another architecture and testing them under qemu.
# TW_ARM64_ROOT is the folder that scripts/fetch-arm64-libraries fills.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TW_ARM64_ROOT)

set(CMAKE_FIND_ROOT_PATH ${TW_ARM64_ROOT} /usr/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(ENV{PKG_CONFIG_PATH} "")
set(ENV{PKG_CONFIG_LIBDIR} ${TW_ARM64_ROOT}/usr/lib/aarch64-linux-gnu/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${TW_ARM64_ROOT})

# pkg-config leaves out the folder of the headers that differ between architectures.
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES
  ${TW_ARM64_ROOT}/usr/include ${TW_ARM64_ROOT}/usr/include/aarch64-linux-gnu)

set(libraries ${TW_ARM64_ROOT}/usr/lib/aarch64-linux-gnu:${TW_ARM64_ROOT}/lib/aarch64-linux-gnu)
set(CMAKE_EXE_LINKER_FLAGS_INIT "\"-Wl,-rpath-link,${libraries}\"")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu
  -E LD_LIBRARY_PATH=/usr/aarch64-linux-gnu/lib:${libraries})
