"""rota.xlsx: `sheets` says what it holds, and `writing` how that looks in a spreadsheet program."""
