"""The functions behind the commands, each in a module that is named after its command."""
