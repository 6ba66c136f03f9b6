"""Commands that bring answers in."""

from argparse import Namespace

from crowddesk.cli.console import progress_bar, remark, say
from crowddesk.cli.tables import layout_of
from crowddesk.errors import InputError
from crowddesk.exchange import batches
from crowddesk.exchange.importing import Prepared, Target, prepare
from crowddesk.exchange.layout import work_out
from crowddesk.exchange.subfolders import subfolder_table
from crowddesk.exchange.table import Table, quoted
from crowddesk.exchange.writing import check_destination, write_table
from crowddesk.project.project import Project

_MOST_LISTED = 50


def run_import(options: Namespace) -> None:
    if options.gold and options.layout not in ("", "gold"):
        raise InputError(f"--gold cannot go with --as {options.layout}.")
    given = layout_of(options, "gold" if options.gold else options.layout, options.annotator)
    if not options.job.strip() and (given.kind != "facts" or options.show is not None):
        raise InputError("Name the job with --job.")
    if options.subfolders and not (given.kind == "gold" or given.annotator):
        raise InputError("Give --gold if the subfolder names are true labels, or else --annotator NAME.")
    if options.unmatched:
        check_destination(options.unmatched, options.project, options.file or options.project)

    with Project.open(options.project) as project:
        target = Target.of(project, options.job)
        with progress_bar("Reading") as progress:
            if options.subfolders:
                table = subfolder_table(target.index.files, options.level)
            else:
                table = Table.read(options.file, options.sheet, options.encoding, progress)
            layout = work_out(table, given, target.classes)
            prepared = prepare(table, layout, target, progress)
        shown = None
        if options.show is not None:
            project.jobs.get(options.job)
            shown = [table.find(name) for name in options.show]
            if layout.kind != "facts" or not set(shown) <= set(layout.columns):
                raise InputError("--show takes columns that are imported with --as facts.")
        del table
        if options.unmatched:
            write_table(prepared.unmatched_sheet(), options.unmatched)
        if options.dry_run:
            say(f"Would import {prepared.summary}.")
        else:
            say(batches.apply(project, prepared, shown).sentence)
    if prepared.new_classes:
        say(f"New classes: {quoted(prepared.new_classes, 20)}.")
    _list_left_out(prepared)


def run_imports(options: Namespace) -> None:
    with Project.open(options.project) as project:
        project.require_whole()
        found = batches.batches(project)
        if number := options.off or options.on:
            if number > len(found):
                raise InputError(f"There is no import number {number}; the project has {len(found)}.")
            batches.switch(project, found[number - 1].id, on=bool(options.on))
            found = batches.batches(project)
    lines = [f"{n:>3}  {'on ' if b.on else 'off'}  {b.name}: {b.holds}" for n, b in enumerate(found, 1)]
    say(*lines or ["Nothing has been imported."])


def _list_left_out(prepared: Prepared) -> None:
    remark(*prepared.remarks)
    if prepared.unmatched:
        remark(f"{prepared.unmatched_summary}:", *(f"  {each}" for each in prepared.unmatched[:_MOST_LISTED]))
    if (more := len(prepared.unmatched) - _MOST_LISTED) > 0:
        remark(f"  and {more:,} more names; --unmatched FILE writes them all.")
