"""What a project asks of the renderer."""

from vidanimator.conf.schema import SIDE_RANGE, Project, RenderConfig
from vidanimator.errors import InputError
from vidanimator.render.settings import ASPECTS, CameraSettings, RenderSettings, SceneSettings


def render_settings(project: Project) -> RenderSettings:
    scene, camera = project.scene, project.camera
    return RenderSettings(
        *picture_size(project.render),
        SceneSettings(scene.option, scene.path, scene.scale, tuple(scene.spot or SceneSettings.spot)),
        CameraSettings(camera.option, camera.yaw, camera.pitch, camera.distance, camera.keyframes or ()),
        side_by_side=project.render.layout == "side_by_side",
    )


def picture_size(render: RenderConfig) -> tuple[int, int]:
    """Width and height. One that is not given follows from the other, or from the size, by the aspect."""
    across, down = ASPECTS[render.aspect]
    unit = render.width / across if render.width else render.height / down if render.height else None
    unit = unit or render.size / min(across, down)
    width, height = render.width or round(unit * across), render.height or round(unit * down)
    if max(width, height) > SIDE_RANGE[1]:
        raise InputError(
            f"render.aspect={render.aspect} makes the picture {width} by {height} pixels, "
            f"and a side may have {SIDE_RANGE[1]}; ask for a smaller one."
        )
    return width, height
