"""Exports a trace as the viewer's page."""

from segbench.export.job import Job
from segbench.observe.lcd.face import Face
from segbench.render.viewer.data import ViewerData
from segbench.render.viewer.page import describe_origin, viewer_html
from segbench.support.files import write_file


def export_viewer(job: Job) -> None:
    face = job.device.face if job.device else Face(job.panel)
    run = ViewerData(job.trace.path.name, job.device, job.start, job.stop)
    for event in job.trace.events:
        run(event)
    write_file(job.output, viewer_html([run], face, job.device, describe_origin(job.trace.header)))
