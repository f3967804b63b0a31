"""The graph's lower branch by itself."""

from prefect import flow

from vidanimator.conf.schema.project import RIGGED_FILE, Project
from vidanimator.engine.artifact import Outputs, collect
from vidanimator.engine.flow import FLOW_OPTIONS
from vidanimator.flows.animate import submit_character
from vidanimator.tasks.export import export_rigged


@flow(**FLOW_OPTIONS)
def rig(project: Project) -> Outputs:
    """Rig the project's character."""
    rigged = submit_character(project)
    file = export_rigged.submit(rigged.actor, RIGGED_FILE) if "glb" in project.outputs else None
    return collect(rig=rigged.rig, actor=rigged.actor, glb=file)
