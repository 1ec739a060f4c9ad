"""The `nfd-master` role: its flags, and what connects `nfd.master` to a process."""
