"""`crowdsim app`: the front end in a browser. Like the terminal, it uses only the public names.

All state is on the server (`desk.py`), and every screen is a template filled from it. The browser posts actions
(`actions.py`), waits for the next version of its screen, and patches the page with it (`static/app.js`).
"""
