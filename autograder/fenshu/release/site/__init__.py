"""The handout as a static JupyterLite site, for students who have only a browser."""
