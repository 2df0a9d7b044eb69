"""What every part of the application leans on: folders, colours, threads and the log."""
