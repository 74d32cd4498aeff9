"""The one Python, and the one version of each package, that a release is graded on."""
