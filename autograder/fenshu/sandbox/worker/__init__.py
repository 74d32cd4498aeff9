"""What runs in the clean interpreter that workers are forked from, up to the moment the wall is raised."""
