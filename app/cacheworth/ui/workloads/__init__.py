"""The commands and dialogs with which someone describes their company."""
