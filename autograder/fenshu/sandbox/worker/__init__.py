"""The fork server, and the code with which it confines each new worker."""
