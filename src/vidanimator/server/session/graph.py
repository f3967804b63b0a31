"""The branches of the stage graph, run outside Prefect, which takes longer to begin a run than most tasks take."""

from vidanimator.conf.schema.project import Project
from vidanimator.engine.artifact import Outputs, collect
from vidanimator.engine.launch import run_key
from vidanimator.engine.run import Run
from vidanimator.runs.flows import capture_part, complete, rig_part


def human_branch(run: Run, project: Project) -> Outputs:
    def flow() -> Outputs:
        from vidanimator.flows.animate import submit_human

        return collect(clip=submit_human(project).clip)

    return complete(run, run_key("human", project := capture_part(project)), flow, project, True, False)


def character_branch(run: Run, project: Project) -> Outputs:
    def flow() -> Outputs:
        from vidanimator.flows.animate import submit_character

        return collect(rig=submit_character(project).rig)

    return complete(run, run_key("character", project := rig_part(project)), flow, project, False, True)
