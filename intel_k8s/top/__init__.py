"""What `top` shows: devices with their use and holders, on a machine or in a cluster."""
