"""Node feature discovery: a machine's features, the rules that match them, and what a Node gets."""
