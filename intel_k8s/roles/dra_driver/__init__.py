"""The DRA driver: offers the devices of every family to claims."""
