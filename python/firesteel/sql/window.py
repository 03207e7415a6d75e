"""Where programs import `Window` from. Windows are not implemented, and raise when used."""

from firesteel.sql import Window, WindowSpec

__all__ = ["Window", "WindowSpec"]
