"""Have Ctrl-C, or a request to stop, end a command whatever it is doing."""

import _thread
import signal
import sys
import threading
from typing import Any

_A_MOMENT = 0.02  # seconds


def stop_on_signals() -> None:
    """Both raise KeyboardInterrupt, so that the command clears up after itself."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.unraisablehook = _repeat_lost_interrupt


def _repeat_lost_interrupt(lost: Any) -> None:
    """Python drops an exception that is raised while it frees an object."""
    if not issubclass(lost.exc_type, KeyboardInterrupt):
        sys.__unraisablehook__(lost)
        return
    # Raised here, it would be dropped again. SIGINT would not do, since a background job ignores it.
    later = threading.Timer(_A_MOMENT, _thread.interrupt_main, [signal.SIGTERM])
    later.daemon = True
    later.start()
