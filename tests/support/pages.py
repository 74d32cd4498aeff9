"""What a lesson's demonstrations show, without a kernel."""

import re
from html import unescape

import ipywidgets as widgets
from matplotlib.figure import Figure

from fenshu_student.notebook import safe_calls, showing


class Page:
    """Collects what is displayed. Rendering takes most of a demonstration's time, so it is off until asked for."""

    def __init__(self, monkeypatch, *modules):
        self.outputs, self.figures, self.renders = [], [], False
        for module in (safe_calls, showing, *modules):
            monkeypatch.setattr(module, "display", lambda *shown: self.outputs.append(shown[0]))
        save = Figure.savefig

        def savefig(figure, *arguments, **keywords):
            self.figures.append(figure)
            if self.renders:
                save(figure, *arguments, **keywords)

        monkeypatch.setattr(Figure, "savefig", savefig)

    def controls(self, under=None):
        for child in getattr(under or self.outputs[-1], "children", ()):
            yield child
            yield from self.controls(child)

    def named(self, description):
        return [control for control in self.controls() if getattr(control, "description", "") == description]

    def set(self, description, value):
        self.named(description)[0].value = value

    @property
    def html(self):
        """Of the last output."""
        last = self.outputs[-1]
        return last.children[-1].value if isinstance(last, widgets.Widget) else last._repr_html_()

    @property
    def text(self):
        bare = re.sub(r"<style>.*?</style>|</?(code|b|i|sub)>", "", self.html)
        return " ".join(unescape(re.sub("<[^>]*>", " ", bare)).split())
