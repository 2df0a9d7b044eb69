"""The per-user setup.exe."""
