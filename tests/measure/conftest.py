from tests.mask_commands import *  # noqa: F403
