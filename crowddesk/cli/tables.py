"""The options that say how a table is laid out."""

from argparse import Namespace

from crowddesk.exchange.layout import Layout


def layout_of(options: Namespace, kind: str, annotator: str = "") -> Layout:
    return Layout(kind, options.task, options.worker, options.label, options.columns, annotator)
