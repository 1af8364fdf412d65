"""The built-in plugins, and the contracts through which plugins meet."""
