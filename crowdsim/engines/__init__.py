"""SimPy's processes and the compiled event loop, which both drive the dispatcher and write the same records."""
