"""FPGA cards."""
