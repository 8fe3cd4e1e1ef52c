"""One module for each command or family. Each imports what is heavy inside the command."""
