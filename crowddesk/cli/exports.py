"""The command that takes results out."""

import sys
from argparse import Namespace

from crowddesk.cli.console import progress_bar, remark
from crowddesk.errors import InputError
from crowddesk.exchange.exporting import SHEETS, export, gather
from crowddesk.exchange.offers import EXPORTS
from crowddesk.exchange.table import quoted
from crowddesk.exchange.writing import write_csv
from crowddesk.project.jobs import Job
from crowddesk.project.project import Project


def run_export(options: Namespace) -> None:
    what, model, least = options.what, options.method, options.min_confidence
    if not options.output and what not in SHEETS:
        raise InputError(f"Say where it goes, as in -o {what}{EXPORTS[what].suffix}.")
    with Project.open(options.project) as project:
        project.require_whole()
        job = project.jobs.get(options.job) if options.job else _only_job(project, what)
        if options.open_study and job.is_study:
            project.jobs.update(job, opened=True)
        material = gather(project, job)
    with progress_bar("Exporting") as progress:
        if options.output:
            sentence = export(
                material, what, options.output, model=model, min_confidence=least, progress=progress
            )
        else:
            sheet = SHEETS[what](material.outcome(what, model, least, progress))
    if options.output:
        remark(sentence)
    else:
        write_csv(sheet, sys.stdout)


def _only_job(project: Project, what: str) -> Job:
    jobs = project.jobs.all()
    jobs = [job for job in jobs if job.kind in EXPORTS[what].kinds] or jobs
    if not jobs:
        raise InputError("The project has no job yet, so there is nothing to export.")
    if len(jobs) > 1:
        raise InputError(
            f"The project has the jobs {quoted([job.name for job in jobs])}; pick one with --job."
        )
    return jobs[0]
