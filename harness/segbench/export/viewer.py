"""Exports a trace as the viewer's page."""

from segbench.export.job import Job
from segbench.face import Face
from segbench.files import write_file
from segbench.viewer.page import describe_origin, viewer_html
from segbench.viewer.run import Run


def export_viewer(job: Job) -> None:
    face = job.device.face if job.device else Face(job.panel)
    run = Run(job.trace.path.name, job.device, job.start, job.stop)
    for event in job.trace.events:
        run(event)
    write_file(job.output, viewer_html([run], face, job.device, describe_origin(job.trace.header)))
