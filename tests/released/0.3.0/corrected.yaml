# Wrong results that later releases correct: a regexp for the test's line, and why it was wrong.
