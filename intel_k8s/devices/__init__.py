"""The device model, what families share, and a package for each family."""

# Each is a package in `families`, whose module `family` has a `FAMILY`.
FAMILY_NAMES = ("sgx", "fpga", "gpu", "qat", "dsa", "iaa", "npu")
