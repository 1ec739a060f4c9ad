"""The device model, what families share, and a package for each family."""

# The table of families. Each is a package here, whose module `family` has a `FAMILY`.
FAMILY_NAMES = ("sgx", "fpga", "gpu", "qat", "dsa", "iaa", "npu")
