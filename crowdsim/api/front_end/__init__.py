"""What an interactive front end needs beside the commands' calls."""
