"""All access to /sys, /proc, /dev and CPUID, on a live or a recorded machine."""
