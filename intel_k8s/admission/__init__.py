"""A mutating admission webhook: reviews, patches, the server and its certificate. It knows no family."""
