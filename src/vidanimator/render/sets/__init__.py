"""The built-in sets: geometry made by code, with its light painted into its vertex colours."""
