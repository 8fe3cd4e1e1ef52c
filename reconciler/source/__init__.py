"""Where the desired state comes from: YAML files in a folder or a git commit."""
