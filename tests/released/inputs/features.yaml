attributes:
  kernel.version:
    elements: {major: "6"}
