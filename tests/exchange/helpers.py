"""Importing and exporting in a line each."""

import csv

from crowddesk.exchange.batches import apply
from crowddesk.exchange.exporting import export, gather
from crowddesk.exchange.importing import Target, prepare
from crowddesk.exchange.layout import Layout, work_out
from crowddesk.exchange.table import Table


def write_rows(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as stream:
        csv.writer(stream, **dialect).writerows(rows)
    return path


def bring(project, source, job="imported", **layout):
    """Import a file, its text or its rows, and return the preview."""
    path = project.path.with_name("table.csv")
    if isinstance(source, str):
        path.write_text(source, "utf-8")
    else:
        path = write_rows(path, source) if isinstance(source, list) else source
    table, target = Table.read(path), Target.of(project, job)
    prepared = prepare(table, work_out(table, Layout(**layout), target.classes), target)
    apply(project, prepared)
    return prepared


def take(project, what, job="imported", name="out.csv", **options):
    path = project.path.with_name(name)
    export(gather(project, job), what, path, **options)
    return path


def read(path):
    with path.open(newline="", encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))
