"""What all of the review's routes share."""

import flask
from jinja2 import ChoiceLoader, PackageLoader

from fenshu.gradebook.markers import MAX_NAME
from fenshu.report import pages
from fenshu.review import visitor
from fenshu.review.live_gradebook import LiveGradebook

PAGE_SIZE = 100

templates = pages.environment.overlay(
    loader=ChoiceLoader([PackageLoader("fenshu.review"), PackageLoader("fenshu.report")])
)
templates.globals = {**templates.globals, "visitor": visitor, "MAX_NAME": MAX_NAME}


def served_gradebook() -> LiveGradebook:
    gradebook: LiveGradebook = flask.current_app.config["GRADEBOOK"]
    return gradebook
