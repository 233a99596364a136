"""What the tests share: the build under test, running commands, and Java programs with their records."""
