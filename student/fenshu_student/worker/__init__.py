"""The process that runs a submission. It is not trusted: the submission can rewrite all of it."""
