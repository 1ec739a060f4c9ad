"""The idxd driver, which DSA and IAA share: finding, provisioning, offering and probing work queues."""
