"""Print the address on standard input to a PDF: print_in_webkit.py A4|Letter FILE"""

import sys
from pathlib import Path

import gi

gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
from gi.repository import Gtk, WebKit2  # noqa: E402


def print_when_loaded(view, event):
    if event != WebKit2.LoadEvent.FINISHED:
        return
    paper, path = sys.argv[1:]
    size = Gtk.PaperSize.new({"A4": Gtk.PAPER_NAME_A4, "Letter": Gtk.PAPER_NAME_LETTER}[paper])
    setup, settings = Gtk.PageSetup(), Gtk.PrintSettings()
    setup.set_paper_size_and_default_margins(size)
    settings.set_paper_size(size)
    settings.set_printer("Print to File")
    settings.set(Gtk.PRINT_SETTINGS_OUTPUT_URI, Path(path).as_uri())
    view.printing = WebKit2.PrintOperation(web_view=view, page_setup=setup, print_settings=settings)
    view.printing.connect("finished", Gtk.main_quit)
    view.printing.print_()


view = WebKit2.WebView(web_context=WebKit2.WebContext.new_ephemeral())
view.connect("load-changed", print_when_loaded)
window = Gtk.Window(child=view, default_width=1200, default_height=800)
window.show_all()
view.load_uri(sys.stdin.read())
Gtk.main()
