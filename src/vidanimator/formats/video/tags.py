"""What `av.open` needs in order to accept a file whose tags are not UTF-8, as older cameras write them."""

from typing import Any

import av

# From release 19, PyAV accepts them by itself and refuses the argument.
ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
